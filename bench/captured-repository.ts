import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DIALECT_NAMES } from '../src/plan/types.js';
import { CORPUS } from './large-plans.js';

const ENDINGS = { sql: '.sql', before: '.before.txt', after: '.after.txt' } as const;

function casesOf(dialect: string): Record<string, string>[] {
  return readdirSync(join(CORPUS, dialect))
    .filter((name) => name.endsWith('.jsonl'))
    .sort()
    .flatMap((name) =>
      readFileSync(join(CORPUS, dialect, name), 'utf8')
        .trim()
        .split('\n'),
    )
    .map((line) => ({ ...JSON.parse(line), dialect }))
    .filter(({ sql, before, after }) => sql && before && after);
}

export const hasCorpus: boolean = existsSync(CORPUS);

/** Writes a config and `size` queries with both plans, spread evenly over the corpus. */
export function capturedRepository(folder: string, size: number): void {
  const cases = DIALECT_NAMES.flatMap(casesOf);
  for (const dialect of DIALECT_NAMES) mkdirSync(join(folder, dialect), { recursive: true });
  for (let index = 0; index < size; index++) {
    const chosen = cases[Math.floor((index * cases.length) / size)] ?? {};
    for (const [part, ending] of Object.entries(ENDINGS)) {
      writeFileSync(join(folder, `${chosen.dialect}/query-${index}${ending}`), chosen[part] ?? '');
    }
  }
  const overrides = DIALECT_NAMES.map((dialect) => ({ files: `${dialect}/*.sql`, dialect }));
  writeFileSync(join(folder, 'hintcheck.yaml'), JSON.stringify({ dialect: 'postgres', queries: '*/*.sql', overrides }));
}
