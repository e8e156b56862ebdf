// Builds dist/: the library, the CLI and its thread, the type declarations and the licences of what is bundled.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { copyGrammars, WASM_FILES } from './grammars.js';
import { importBuiltins } from './import-builtins.js';
import { leanOclif } from './lean-oclif.js';
import { licencesOf } from './licences.js';
import { oneStartupChunk } from './one-startup-chunk.js';
import { pageAssets } from './page-assets.js';
import { requireBuiltins } from './require-builtins.js';

// oclif calls `require`, which an ES module lacks.
const REQUIRE_BANNER =
  "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);";

const CLI = 'src/main/index.ts';

// The database drivers are installed, not bundled, so that users' audits and updates reach them.
const { version, dependencies } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));

function bundle(options) {
  return build({
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    banner: { js: REQUIRE_BANNER },
    alias: { 'when-exit': './scripts/when-exit.js' },
    // oclif asks for TypeScript only to run commands from source.
    external: [...Object.keys(dependencies), 'typescript'],
    legalComments: 'none',
    metafile: true,
    logLevel: 'error',
    ...options,
  });
}

function bundleLibrary(outdir) {
  return bundle({
    entryPoints: ['src/index.ts', 'src/core.ts'],
    outdir,
    splitting: true,
    chunkNames: 'library/[name]-[hash]',
    banner: {},
    plugins: [importBuiltins, oneStartupChunk('src/core.ts')],
  });
}

function bundleCli(outdir) {
  return bundle({
    entryPoints: { cli: CLI },
    outdir,
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    minify: true,
    define: { ...pageAssets(), HINTCHECK_VERSION: JSON.stringify(version) },
    plugins: [leanOclif, requireBuiltins, oneStartupChunk(CLI)],
  });
}

/** Apart from the CLI, whose start would pay for each chunk that the two shared. */
function bundleThread(outdir) {
  return bundle({ entryPoints: ['src/gate/thread.ts'], outdir: join(outdir, 'thread'), splitting: true, minify: true });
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
  const bundles = await Promise.all([bundleLibrary(built), bundleCli(built), bundleThread(built)]);
  copyGrammars(join(built, 'grammars'));
  emitTypes(join(built, 'types'));
  writeFileSync(join(built, 'THIRD-PARTY-LICENSES.txt'), licencesOf(bundles, Object.values(WASM_FILES)));
  swapIn(built, join(work, 'retired'));
} finally {
  rmSync(work, { recursive: true, force: true });
}
