import { readFileSync, statSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { globbySync } from 'globby';
import { MAX_INPUT_SIZE } from '../limits.js';
import { DBT_MANIFEST } from './index.js';
import { mayHoldHints } from './markers.js';

const NOT_SEARCHED = [
  '**/node_modules/**',
  // dbt's copies of its models
  '**/target/{compiled,run}/**',
];
/** Prose, output and our own config quote hints without sending them. */
const QUOTES_HINTS =
  /\.(?:md|mdx|markdown|rst|adoc|txt|html?|log|out|csv|tsv|patch|diff|snap|map|svg|pot?|sarif|min\.js)$|(?:^|\/)hintcheck\.ya?ml$/i;

const OWN_REPORT = /^(?:<\?xml[^>]*>\s*<testsuites\b|\{\s*"schemaVersion")/;

/** The files under a folder that git does not ignore, without hidden ones, in an order that is the same everywhere. */
export function filesUnder(folder: string): string[] {
  const files = globbySync('**', { cwd: folder, gitignore: true, ignore: NOT_SEARCHED, followSymbolicLinks: false });
  return files.sort().map((file) => posix.join(folder.replaceAll(sep, '/'), file));
}

/** Looks at the bytes alone, so a file without hints may be in any encoding. One that cannot be read may have any. */
export function isWorthReading(path: string): boolean {
  if (QUOTES_HINTS.test(path)) return false;
  try {
    if (statSync(path).size > MAX_INPUT_SIZE) return /\.sql$/i.test(path) || DBT_MANIFEST.test(path);
    const bytes = readFileSync(path);
    const isUtf16 = bytes.length > 1 && [0xfffe, 0xfeff].includes(bytes.readUInt16BE());
    if (!isUtf16 && bytes.includes(0)) return false;
    const text = bytes.toString('latin1').replaceAll('\0', '');
    return mayHoldHints(text, path) && !OWN_REPORT.test(text);
  } catch {
    return true;
  }
}
