import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(?:licen[cs]e|copying|notice)/i;

const INTRODUCTION = `hintcheck bundles these packages. The grammars from @vscode/tree-sitter-wasm are builds of the
tree-sitter project's own, which their authors publish under the MIT licence.`;

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => LICENCE_FILE.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** The licence of every package that has code in esbuild's output, or a file among `copied`. */
export function licencesOf(bundles, copied) {
  const outputs = bundles.flatMap(({ metafile }) => Object.values(metafile.outputs));
  const inputs = outputs.flatMap((output) => Object.keys(output.inputs));
  const folders = new Set([...inputs, ...copied].flatMap((path) => PACKAGE_FOLDER.exec(path) ?? []));
  const notices = [...folders].sort().map(notice);
  return `${[INTRODUCTION, ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
