import { join } from 'node:path';
import { generateRepository } from '../test/gate/generate-repository.js';
import { bareNode, cli, medians, printTable, scratch } from './measure.js';

export function gate(): void {
  const rows = [1000, 10_000].map((queries) => {
    const folder = join(scratch, `repository-${queries}`);
    generateRepository(folder, queries);
    const [update = 0] = medians([() => cli(['check', '--update'], folder)], 1, 0);
    const [bare = 0, check = 0] = medians([bareNode, bareNode, () => cli(['check'], folder)], 5).slice(1);
    return [String(queries), update, check, check / bare];
  });
  printTable(
    '`hintcheck check` on captured plans',
    ['queries', 'first `--update` (ms)', 'check (ms)', 'times `node -e 0`'],
    rows,
  );
}
