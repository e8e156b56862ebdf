import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const EXAMPLE = new URL('../../fixtures/repository/sql/loans/', import.meta.url);
const MODELS = ['by-member', 'overdue notices'];
const ENDINGS = ['.sql', '.before.txt', '.after.txt'];
const QUERIES_A_FOLDER = 100;

/** Writes a config and `size` hinted queries with both plans, no two on the same tables. `check --update` adds the baselines. */
export function generateRepository(folder: string, size: number) {
  const models = MODELS.map((name) => ENDINGS.map((ending) => readFileSync(new URL(name + ending, EXAMPLE), 'utf8')));
  for (let index = 0; index < size; index++) {
    const team = join(folder, 'sql', `team-${Math.floor(index / QUERIES_A_FOLDER)}`);
    mkdirSync(team, { recursive: true });
    for (const [at, text] of models[index % models.length].entries()) {
      writeFileSync(join(team, `query-${index}${ENDINGS[at]}`), text.replace(/loans|members/g, `$&${index}`));
    }
  }
  writeFileSync(join(folder, 'hintcheck.yaml'), 'dialect: postgres\nqueries:\n  - sql/**/*.sql\n');
}
