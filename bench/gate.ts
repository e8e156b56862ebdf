import { join } from 'node:path';
import { generateRepository } from '../test/gate/generate-repository.js';
import { capturedRepository, hasCorpus } from './captured-repository.js';
import { bareNode, cli, medians, printTable, scratch } from './measure.js';

const REPOSITORIES = [
  { name: 'the example, repeated', write: generateRepository },
  ...(hasCorpus ? [{ name: 'the corpus, five engines', write: capturedRepository }] : []),
];

export function gate(queries: number, rounds: number): void {
  const rows = REPOSITORIES.map(({ name, write }) => {
    const folder = join(scratch, `${name} ${queries}`);
    write(folder, queries);
    const [update = 0] = medians([() => cli(['check', '--update'], folder)], 1, 0);
    const [bare = 0, check = 0] = medians([bareNode, bareNode, () => cli(['check'], folder)], rounds, 0).slice(1);
    return [name, String(queries), update, check, check / bare];
  });
  printTable(
    '`hintcheck check` on captured plans',
    ['repository', 'queries', 'first `--update` (ms)', 'check (ms)', 'times `node -e 0`'],
    rows,
  );
}
