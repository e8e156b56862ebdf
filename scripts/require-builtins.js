/**
 * To import one of Node's own modules is to read each of its exports, and so to load all that it would load only on
 * demand: `node:process` opens standard input. This plugin makes each such import a call of `require`.
 */
export const requireBuiltins = {
  name: 'require-builtins',
  setup(bundler) {
    // A module for each importer, or esbuild would give those that several share a chunk of their own.
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind, importer }) =>
      kind === 'import-statement'
        ? { path, suffix: `?${encodeURIComponent(importer)}`, namespace: 'builtin', sideEffects: false }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = require('${path}');`,
    }));
  },
};
