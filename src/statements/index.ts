import { readScriptFile } from './script.js';
import type { SqlReader } from './types.js';

/** The kinds of file that hold SQL. The first that fits a path reads it, and is loaded only then. */
const SOURCES: readonly { readonly files: RegExp; load(path: string): Promise<SqlReader> }[] = [
  { files: /\.xml$/i, load: async () => (await import('./mybatis/mapper.js')).readMapper },
  { files: /^/, load: async () => readScriptFile },
];

export function readerFor(path: string): Promise<SqlReader> {
  return (SOURCES.find(({ files }) => files.test(path)) as (typeof SOURCES)[number]).load(path);
}
