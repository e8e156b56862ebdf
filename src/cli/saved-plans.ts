import { existsSync } from 'node:fs';
import { join, parse } from 'node:path';
import { usageError } from '../errors.js';
import { encoded } from '../files/encodings.js';
import { STDIN } from '../files/read.js';
import { save } from '../files/write.js';
import { qualifiersOf } from '../gate/baseline/names.js';
import type { CaseResult } from '../live/types.js';

export type PlanFiles = CaseResult['plans'];

/** Each case's two plans, named as `check` looks for them: NAME.STATEMENT.case1.before.txt at the longest. */
export function planFiles(folder: string, file: string, statement: string | undefined, cases: number): PlanFiles[] {
  const name = file === STDIN ? 'query' : parse(file).name;
  return Array.from({ length: cases }, (_, index) => {
    const qualifiers = qualifiersOf({ file, statement, case: cases > 1 ? `case${index + 1}` : undefined });
    const stem = join(folder, [name, ...qualifiers].join('.'));
    return { before: `${stem}.before.txt`, after: `${stem}.after.txt` };
  });
}

export function refuseOverwriting(files: readonly PlanFiles[]): void {
  const taken = files.flatMap(Object.values).find(existsSync);
  if (taken) throw usageError(`${taken} exists; pass --force to overwrite it`);
}

export async function savePlans(
  files: readonly PlanFiles[],
  cases: readonly CaseResult[],
  encoding?: string,
): Promise<void> {
  for (const [index, { plans }] of cases.entries()) {
    // A statement that was only linted has none.
    if (plans.after === '') continue;
    const { before, after } = files[index] as PlanFiles;
    await save(before, await encoded(plans.before, encoding));
    await save(after, await encoded(plans.after, encoding));
  }
}
