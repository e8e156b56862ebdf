import type { SourceFile } from '../source-file.js';
import { CODE_FILES } from './code/extensions.js';
import { readOtherFile } from './other.js';
import { readScriptFile } from './script.js';
import type { SqlFile, SqlReader } from './types.js';

/** A kind of file that holds SQL. */
interface StatementSource {
  readonly files: RegExp;
  /** The files that its statements are written in, which for most kinds is just itself. */
  open(source: SourceFile, encoding?: string): Promise<SqlFile[]>;
}

export const DBT_MANIFEST = /(?:^|[\\/])manifest\.json$/;

/** The first that fits a file's name reads it, and is loaded only then. */
const SOURCES: readonly StatementSource[] = [
  { files: /\.sql$|^<stdin>$|^\/dev\//i, open: alone(async () => readScriptFile) },
  { files: /\.xml$/i, open: alone(async () => (await import('./mybatis/mapper.js')).readMapper) },
  { files: CODE_FILES, open: alone(async (source) => (await import('./code/index.js')).codeReaderFor(source)) },
  { files: DBT_MANIFEST, open: async (source, encoding) => (await import('./dbt.js')).modelsOf(source, encoding) },
];

const OTHER_FILES: StatementSource['open'] = alone(async () => readOtherFile);

/** The file is of a kind that holds statements, whether or not this one has any. */
export function isSourceFile(name: string): boolean {
  return SOURCES.some(({ files }) => files.test(name));
}

export function openSqlFiles(source: SourceFile, encoding?: string): Promise<SqlFile[]> {
  return (SOURCES.find(({ files }) => files.test(source.name))?.open ?? OTHER_FILES)(source, encoding);
}

function alone(readerFor: (source: SourceFile) => Promise<SqlReader>): StatementSource['open'] {
  return async (source) => [{ source, read: await readerFor(source) }];
}
