import { isBuiltin } from 'node:module';

/**
 * Bundled CommonJS libraries load Node's own modules with `require`, which an ES module lacks. This plugin makes each
 * such call an import in the chunk that needs it, so the chunks of `hintcheck/core` name nothing of Node.
 */
export const importBuiltins = {
  name: 'import-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^[\w:/]+$/ }, ({ path, kind }) =>
      kind === 'require-call' && isBuiltin(path) ? { path, namespace: 'builtin' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `import builtin from '${path}'; module.exports = builtin;`,
    }));
  },
};
