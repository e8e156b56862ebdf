import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';

const FROM_VS_CODE = ['c-sharp', 'go', 'java', 'php', 'python', 'ruby', 'rust', 'tsx', 'typescript'];

/** The packages hold much else, so only these files are shipped. */
export const WASM_FILES = {
  runtime: 'node_modules/web-tree-sitter/web-tree-sitter.wasm',
  kotlin: 'node_modules/@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm',
  ...Object.fromEntries(
    FROM_VS_CODE.map((name) => [name, `node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`]),
  ),
};

/** `imports` in package.json leads to this folder. */
export function copyGrammars(folder) {
  mkdirSync(folder);
  for (const [name, path] of Object.entries(WASM_FILES)) copyFileSync(path, join(folder, `${name}.wasm`));
}
