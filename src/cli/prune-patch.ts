import { readFileSync } from 'node:fs';
import { encoded } from '../files/encodings.js';
import { patchOf } from '../hints/patch.js';
import type { RunResult } from '../live/types.js';
import type { Warning } from '../results.js';
import type { SourceFile } from '../source-file.js';

const NO_PATCH: Warning = {
  code: 'not-utf8',
  message: "no patch would apply, because of the file's encoding: remove the hints by hand",
  input: 'sql',
};

/** A patch applies to a file's bytes, while its text has lost the byte order mark. No patch applies to UTF-16. */
export async function withPatchFor(
  { name, text }: SourceFile,
  result: RunResult,
  encoding?: string,
): Promise<RunResult> {
  const { pruned, warnings } = result;
  if (!pruned?.patch) return result;
  const bytes = readFileSync(name);
  const mark = bytes.toString('utf8', 0, 3) === '\ufeff' ? '\ufeff' : '';
  const applies = !bytes.includes(0) && !(mark && encoding) && bytes.equals(await encoded(mark + text, encoding));
  if (applies) return { ...result, pruned: { ...pruned, patch: patchOf(name, mark + text, mark + pruned.sql) } };
  return { ...result, pruned: { ...pruned, patch: '' }, warnings: [...warnings, NO_PATCH] };
}
