import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { UNDECODED } from '../files/encodings.js';
import { patchOf } from '../live/patch.js';
import type { RunResult } from '../live/types.js';
import type { Warning } from '../results.js';
import type { SourceFile } from '../source-file.js';

const NO_PATCH: Warning = {
  code: 'not-utf8',
  message: 'no patch would apply, as the file is not UTF-8: remove the hints by hand',
  input: 'sql',
};

/** A patch applies to a file's bytes, while its text has lost the byte order mark and whatever was not UTF-8. */
export function withPatchFor({ name, text }: SourceFile, result: RunResult): RunResult {
  const { pruned, warnings } = result;
  if (!pruned?.patch) return result;
  const bytes = readFileSync(name);
  const stored = bytes.toString();
  const mark = stored.slice(0, -text.length);
  const patch = stored.endsWith(text) ? patchOf(name, stored, mark + pruned.sql) : '';
  if (patch && (isUtf8(bytes) || !patch.includes(UNDECODED))) return { ...result, pruned: { ...pruned, patch } };
  return { ...result, pruned: { ...pruned, patch: '' }, warnings: [...warnings, NO_PATCH] };
}
