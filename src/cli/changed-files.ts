import { usageError } from '../errors.js';
import { decodeText } from '../files/encodings.js';
import { blaming, readBytes } from '../files/read.js';

/** The names in a list, one a line or as `git diff -z` prints them. There may be none. */
export async function readChangedFiles(path: string): Promise<string[]> {
  const bytes = await readBytes(path).catch(blaming(path));
  const text = decodeText(bytes);
  if (text.includes('\0')) return text.split('\0').filter(Boolean);
  const names = text
    .split(/[\r\n]/)
    .map((name) => name.trim())
    .filter(Boolean);
  const quoted = names.find((name) => name.startsWith('"'));
  if (quoted) throw usageError(`git has quoted the name ${quoted}; pass -z to git diff`);
  return names;
}
