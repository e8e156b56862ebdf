import { readFileSync, statSync } from 'node:fs';
import { HintcheckError } from '../errors.js';
import { fixWith, lint } from '../lint/index.js';
import type { LintInput } from '../lint/types.js';
import { redactAll } from '../report/redact/index.js';
import type { LintedFile } from '../report/views/lint.js';
import { encoderFor } from './encodings.js';
import { displayName, isXml, readBytes, textOf } from './files.js';
import { writeWhole } from './write.js';

export interface LintOptions extends Omit<LintInput, 'sql'> {
  readonly fix?: boolean;
  readonly redact?: boolean;
}

/** What goes wrong with one file is part of its outcome, and stops no other. */
export async function lintFile(path: string, options: LintOptions): Promise<LintedFile> {
  const { source, ...outcome } = await outcomeOf(path, options);
  if (!options.redact) return { source, ...outcome };
  const { result, sources } = redactAll(outcome, { sql: source });
  return { ...result, source: sources.sql ?? source };
}

async function outcomeOf(path: string, { fix, dialect, engineVersion }: LintOptions): Promise<LintedFile> {
  const name = displayName(path);
  const linter = isXml(path) ? (await import('../mybatis/lint.js')).lintMapper : lint;
  const linted = (text: string): LintedFile => ({
    source: { name, text },
    result: linter({ sql: text, dialect, engineVersion }),
  });
  let file: LintedFile = { source: { name, text: '' } };
  try {
    const bytes = await readBytes(path);
    file = linted(textOf(bytes));
    if (!fix) return file;
    const { sql, applied } = fixWith(linter, { sql: file.source.text, dialect, engineVersion });
    if (applied.length === 0) return file;
    await rewrite(path, bytes, file.source.text, sql);
    return { ...linted(sql), fixed: applied.map(({ text }) => text) };
  } catch (error) {
    if (!(error instanceof HintcheckError)) throw error;
    return { ...file, error: { code: error.code, message: error.message, line: error.line } };
  }
}

async function rewrite(path: string, bytes: Buffer, text: string, fixed: string): Promise<void> {
  const refuse = (reason: string): HintcheckError => new HintcheckError('unreadable-file', `was not fixed: ${reason}`);
  const encode = encoderFor(bytes, text);
  if (!encode) throw refuse('it is neither UTF-8 nor UTF-16, so other bytes would change');
  if (!statSync(path).isFile()) throw refuse('it is not a regular file');
  if (!readFileSync(path).equals(bytes)) throw refuse('it changed while it was being linted');
  await writeWhole(path, encode(fixed));
}
