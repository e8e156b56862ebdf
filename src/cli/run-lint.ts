import { readFileSync, statSync } from 'node:fs';
import { HintcheckError, usageError } from '../errors.js';
import { encoded } from '../files/encodings.js';
import { refuseRepeatedStdin } from '../files/inputs.js';
import { displayName, nonEmpty, readBytes, STDIN, textOf } from '../files/read.js';
import { type DdlFiles, ddlFor } from '../files/schema.js';
import { writeWhole } from '../files/write.js';
import { fixFile } from '../lint/fix.js';
import { enginesFor, lintFile } from '../lint/index.js';
import type { LintInput } from '../lint/types.js';
import { redactAll } from '../redact/index.js';
import { maskedSqlFile } from '../redact/sql-file.js';
import { type LintedFile, lintReport } from '../report/views/lint.js';
import { readerFor } from '../statements/index.js';
import { deliver } from './deliver.js';
import { IS_A_LOG, isLog } from './log-advice.js';
import { givenSchema, type SchemaFlags } from './schema.js';
import { type TargetFlags, targetsOf } from './targets.js';

interface LintOptions extends TargetFlags, SchemaFlags, Omit<LintInput, 'sql' | 'schema'> {
  readonly ddl?: DdlFiles;
  readonly strict?: boolean;
  readonly fix?: boolean;
  readonly unsafe?: boolean;
  readonly redact?: boolean;
}

export async function runLint(paths: readonly string[], options: LintOptions): Promise<void> {
  refuseRepeatedStdin(paths);
  if (options.fix && paths.includes(STDIN)) throw usageError('--fix rewrites files, so it cannot take standard input');
  const ddl = await givenSchema(options);
  const targets = targetsOf(options, [...paths, ...(ddl?.files ?? [])]);
  const files: LintedFile[] = [];
  for (const path of new Set(paths)) files.push(await linted(path, { ...options, ddl }));
  await deliver(lintReport(files, options.strict), targets);
}

/** What goes wrong with one file is part of its outcome, and stops no other. */
async function linted(path: string, options: LintOptions): Promise<LintedFile> {
  const { source, ...outcome } = await outcomeOf(path, options);
  if (!options.redact) return { source, ...outcome };
  const dialects = enginesFor(source.text, options.dialect);
  const sql = await maskedSqlFile(source, dialects);
  return { ...redactAll(outcome, { sql: source }, { dialects, sql }).result, source: sql.shown };
}

async function outcomeOf(
  path: string,
  { fix, unsafe, dialect, engineVersion, encoding, ddl }: LintOptions,
): Promise<LintedFile> {
  const name = displayName(path);
  const read = await readerFor(path);
  const schema = ddlFor(path, ddl);
  const outcome = (text: string): LintedFile => ({
    source: { name, text },
    result: lintFile(read, { sql: text, schema, dialect, engineVersion }),
  });
  let file: LintedFile = { source: { name, text: '' } };
  try {
    const bytes = await readBytes(path);
    const text = nonEmpty(await textOf(bytes, encoding));
    if (await isLog(path, text)) throw usageError(IS_A_LOG);
    file = outcome(text);
    if (!fix) return file;
    const { sql, applied } = fixFile(read, { sql: file.source.text, schema, dialect, engineVersion, unsafe });
    if (applied.length === 0) return file;
    await rewrite(path, bytes, file.source.text, sql, encoding);
    return { ...outcome(sql), fixed: applied.map(({ text }) => text) };
  } catch (error) {
    if (!(error instanceof HintcheckError)) throw error;
    const message = (await isLog(path)) ? IS_A_LOG : error.message;
    return { ...file, error: { code: error.code, message, line: error.line } };
  }
}

async function rewrite(path: string, bytes: Buffer, text: string, fixed: string, encoding?: string): Promise<void> {
  const refuse = (reason: string): HintcheckError => new HintcheckError('unreadable-file', `was not fixed: ${reason}`);
  // Some encodings have two ways to write one character.
  if (!bytes.equals(await encoded(text, encoding, bytes))) throw refuse('other bytes would change in its encoding');
  if (!statSync(path).isFile()) throw refuse('it is not a regular file');
  if (!readFileSync(path).equals(bytes)) throw refuse('it changed while it was being linted');
  await writeWhole(path, await encoded(fixed, encoding, bytes));
}
