// Builds dist/: the library, the CLI, the type declarations and the licences of what is bundled.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { licencesOf } from './licences.js';
import { pageAssets } from './page-assets.js';

// Bundled CommonJS libraries load Node's own modules with `require`, which an ES module lacks.
const REQUIRE_BANNER =
  "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);";

// oclif loads these on every start, for plugins, command globs and rc files. hintcheck has none of them.
const UNUSED_BY_OCLIF = /^(?:minimatch|tinyglobby|lilconfig)$/;

const leanOclif = {
  name: 'lean-oclif',
  setup(bundler) {
    bundler.onResolve({ filter: UNUSED_BY_OCLIF }, ({ path, importer }) =>
      importer.includes('@oclif') ? { path, namespace: 'unused' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({
      contents: 'module.exports = {};',
    }));
  },
};

function bundle(outdir) {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  return build({
    entryPoints: { index: 'src/index.ts', cli: 'src/cli/main.ts' },
    outdir,
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    // oclif asks for TypeScript only to run commands from source.
    external: ['typescript'],
    banner: { js: REQUIRE_BANNER },
    define: { ...pageAssets(), HINTCHECK_VERSION: JSON.stringify(version) },
    plugins: [leanOclif],
    minify: true,
    legalComments: 'none',
    metafile: true,
    logLevel: 'error',
  });
}

function emitTypes(outDir) {
  const tsc = ['node_modules/typescript/bin/tsc', '--project', 'scripts/tsconfig.types.json', '--outDir', outDir];
  try {
    execFileSync(process.execPath, tsc, { stdio: 'inherit' });
  } catch {
    console.warn('The declarations may be incomplete: run `npm run typecheck`.');
  }
}

/** Whoever uses dist/ meanwhile sees a whole build, the old or the new. */
function swapIn(built, retired) {
  try {
    if (existsSync('dist')) renameSync('dist', retired);
    renameSync(built, 'dist');
  } catch (error) {
    const lostToAnotherBuild = error.code === 'ENOENT' || error.code === 'ENOTEMPTY';
    if (!lostToAnotherBuild) throw error;
  }
}

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
mkdirSync('node_modules/.cache', { recursive: true });
const work = mkdtempSync('node_modules/.cache/build-');
try {
  const built = join(work, 'dist');
  const { metafile } = await bundle(built);
  emitTypes(join(built, 'types'));
  writeFileSync(join(built, 'THIRD-PARTY-LICENSES.txt'), licencesOf(metafile));
  swapIn(built, join(work, 'retired'));
} finally {
  rmSync(work, { recursive: true, force: true });
}
