// oclif loads most of itself for every command, which takes longer than a check does. These are the imports that
// hintcheck never uses, by the file of oclif that makes them.
const UNUSED = {
  // Commands start without a configuration (src/cli/base-command.ts), and src/cli/failures.ts words the errors.
  'command.js': ['./config', './help/util'],
  'flags.js': ['./help'],
  'errors/index.js': ['./handle'],
  // There are no plugins, command globs, rc files or spinners.
  'config/plugin-loader.js': ['minimatch'],
  'config/plugin.js': ['tinyglobby'],
  'util/read-pjson.js': ['lilconfig'],
  'ux/index.js': ['./action/simple', './action/spinner'],
};

/** An esbuild plugin that leaves them out. */
export const leanOclif = {
  name: 'lean-oclif',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ path, importer }) => {
      const [, file] = importer.replaceAll('\\', '/').split('@oclif/core/lib/');
      return UNUSED[file]?.includes(path) ? { path: 'unused', namespace: 'oclif' } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: 'oclif' }, () => ({ contents: 'module.exports = class {};' }));
  },
};
