import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bareNode, cli, medians, printTable, scratch } from './measure.js';

const FILES = 10_000;
const FUNCTIONS_A_FILE = 40;

/** By extension: a file's opening, one function, and its end. */
const LANGUAGES: Readonly<Record<string, readonly [string, (name: string, sql: string) => string, string]>> = {
  java: [
    'class A {\n',
    (name, sql) => `  int ${name}(int id) {\n    return db.query("${sql}", id + 1).size();\n  }\n`,
    '}\n',
  ],
  kt: ['', (name, sql) => `fun ${name}(id: Int): Int {\n  return db.query("${sql}", id + 1).size\n}\n`, ''],
  py: ['', (name, sql) => `def ${name}(id):\n    return len(db.query("${sql}", id + 1))\n\n`, ''],
  js: ['', (name, sql) => `function ${name}(id) {\n  return db.query("${sql}", id + 1).length;\n}\n`, ''],
  ts: ['', (name, sql) => `function ${name}(id: number) {\n  return db.query("${sql}", id + 1).length;\n}\n`, ''],
  go: ['package a\n', (name, sql) => `func ${name}(id int) int {\n\treturn len(db.Query("${sql}", id+1))\n}\n`, ''],
  rs: ['', (name, sql) => `fn ${name}(id: i32) -> usize {\n    db.query("${sql}", id + 1).len()\n}\n`, ''],
  cs: [
    'class A {\n',
    (name, sql) => `  int ${name}(int id) {\n    return db.Query("${sql}", id + 1).Count;\n  }\n`,
    '}\n',
  ],
  php: ['<?php\n', (name, sql) => `function ${name}($id) {\n  return count(query("${sql}", $id + 1));\n}\n`, ''],
  rb: ['', (name, sql) => `def ${name}(id)\n  db.query("${sql}", id + 1).size\nend\n`, ''],
};

function writeSources(folder: string, extensions: readonly string[]): void {
  for (let file = 0; file < FILES; file++) {
    const [group, place] = [Math.floor(file / 100), file % 100];
    const extension = extensions[group % extensions.length] as string;
    const [opening, define, end] = LANGUAGES[extension] as (typeof LANGUAGES)[string];
    const functions = Array.from({ length: FUNCTIONS_A_FILE }, (_, index) =>
      define(
        `find${index}`,
        `${place === 0 && index === 0 ? '/*+ IndexScan(l) */ ' : ''}SELECT * FROM loans l WHERE l.id = ?`,
      ),
    );
    mkdirSync(join(folder, String(group)), { recursive: true });
    writeFileSync(join(folder, String(group), `file${place}.${extension}`), opening + functions.join('') + end);
  }
}

export function sources(): void {
  const rows = [['java'], Object.keys(LANGUAGES)].map((extensions) => {
    const folder = join(scratch, `sources ${extensions.length}`);
    writeSources(folder, extensions);
    const [bare = 0, lint = 0] = medians(
      [bareNode, bareNode, () => cli(['lint', '.', '--dialect', 'postgres'], folder)],
      5,
    ).slice(1);
    return [String(extensions.length), lint, lint / bare];
  });
  printTable(
    '`hintcheck lint` on 10,000 source files, a hundred of them hinted',
    ['grammars', 'ms', 'times `node -e 0`'],
    rows,
  );
}
