import { resolve } from 'node:path';

/**
 * esbuild makes a chunk for each set of entries that share code, and Node takes about a millisecond to load each.
 * This plugin has every module that is loaded on demand import `main`, so that all that `main` needs is one chunk.
 */
export function oneStartupChunk(main) {
  return {
    name: 'one-startup-chunk',
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ path, kind, importer, resolveDir }) =>
        kind === 'dynamic-import' && !importer.includes('node_modules')
          ? { path: resolve(resolveDir, path), namespace: 'on-demand' }
          : undefined,
      );
      bundler.onLoad({ filter: /./, namespace: 'on-demand' }, ({ path }) => ({
        contents: `import ${JSON.stringify(resolve(main))}; export * from ${JSON.stringify(path)};`,
        resolveDir: '.',
      }));
    },
  };
}
