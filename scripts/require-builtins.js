/**
 * To import one of Node's own modules is to read each of its exports, and so to load all that it would load only on
 * demand: `node:process` opens standard input. This plugin makes each such import a call of `require`.
 */
export const requireBuiltins = {
  name: 'require-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'builtin', sideEffects: false } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = require('${path}');`,
    }));
  },
};
