import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';

const sources = globSync('**/*.{ts,tsx}', { cwd: 'src' }).map((file) => [file, readFileSync(`src/${file}`, 'utf8')]);
const folderOf = (file) => (file.includes('/') ? file.split('/')[0] : undefined);

/** For each folder of src/, the folders that it imports and one file that does. */
function importsByFolder() {
  const imports = new Map();
  for (const [file, text] of sources) {
    for (const [, path] of text.matchAll(/(?:from |import\()'(\.[^']+)'/g)) {
      const [from, to] = [folderOf(file), folderOf(posix.join(posix.dirname(file), path))];
      if (from && to && from !== to) imports.set(from, (imports.get(from) ?? new Map()).set(to, file));
    }
  }
  return imports;
}

/** The imports along one cycle, if there is any. */
function cycleIn(imports) {
  const cleared = new Set();
  function visit(folder, folders, steps) {
    if (folders.includes(folder)) return steps.slice(folders.indexOf(folder));
    if (cleared.has(folder)) return undefined;
    for (const [next, file] of imports.get(folder) ?? []) {
      const cycle = visit(next, [...folders, folder], [...steps, `${file} imports ${next}/`]);
      if (cycle) return cycle;
    }
    cleared.add(folder);
  }
  return [...imports.keys()].map((folder) => visit(folder, [], [])).find(Boolean);
}

test('imports between folders point one way', () => {
  expect(cycleIn(importsByFolder())).toBeUndefined();
});

test('an import from plan/ to verify/ would be a cycle', () => {
  const imports = importsByFolder().set('plan', new Map([['verify', 'plan/walk.ts']]));
  expect(cycleIn(imports)).toContain('plan/walk.ts imports verify/');
});

test('no type name is declared twice', () => {
  const names = sources.flatMap(([, text]) => text.match(/(?<=^(?:export )?(?:interface|type|class) )\w+/gm) ?? []);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
