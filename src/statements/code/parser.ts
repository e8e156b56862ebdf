import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { Language, type Node, Parser, type Tree } from 'web-tree-sitter';
import { lazy, memoize } from '../../collections.js';
import type { GrammarName } from './extensions.js';

/** The nodes are gone once `read` returns. */
type WithTree = <T>(code: string, read: (root: Node) => T) => T;

/** The build copies the runtime and the grammars there. */
function wasmPath(name: string): string {
  return createRequire(import.meta.url).resolve(`#grammars/${name}`);
}

const runtime = lazy(() => Parser.init({ locateFile: () => wasmPath('runtime') }));

export const parserFor = memoize(async (grammar: GrammarName): Promise<WithTree> => {
  await runtime();
  const parser = new Parser().setLanguage(await Language.load(await readFile(wasmPath(grammar))));
  return (code, read) => {
    const tree = parser.parse(code) as Tree;
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
});
