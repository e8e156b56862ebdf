import { existsSync } from 'node:fs';
import { join, parse } from 'node:path';
import type { CaseResult } from '../live/types.js';
import { save } from './deliver.js';
import { STDIN } from './files.js';
import { usageError } from './messages.js';

export type PlanFiles = CaseResult['plans'];

/** The names of each case's two plans: NAME.before.txt, or NAME.case1.before.txt where there are several. */
export function planFiles(folder: string, sqlPath: string, cases: number): PlanFiles[] {
  const name = sqlPath === STDIN ? 'query' : parse(sqlPath).name;
  return Array.from({ length: cases }, (_, index) => {
    const stem = join(folder, cases > 1 ? `${name}.case${index + 1}` : name);
    return { before: `${stem}.before.txt`, after: `${stem}.after.txt` };
  });
}

export function refuseOverwriting(files: readonly PlanFiles[]): void {
  const taken = files.flatMap(Object.values).find(existsSync);
  if (taken) throw usageError(`${taken} exists; pass --force to overwrite it`);
}

export async function savePlans(files: readonly PlanFiles[], cases: readonly CaseResult[]): Promise<void> {
  for (const [index, { plans }] of cases.entries()) {
    const { before, after } = files[index] as PlanFiles;
    await save(before, plans.before);
    await save(after, plans.after);
  }
}
