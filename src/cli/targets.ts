import { fstatSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { usageError } from '../errors.js';
import { STDIN } from '../files/read.js';
import { FORMAT_NAMES, type FormatName } from '../report/index.js';

export interface TargetFlags {
  readonly format: FormatName;
  readonly output?: string;
  readonly report?: readonly string[];
}

/** A report to write. Without a path it is printed. */
export interface ReportTarget {
  readonly format: FormatName;
  readonly path?: string;
}

const REPORT_FLAG = /^(?<name>\w+)=(?<path>.+)$/s;

/** The reports asked for, none of which may overwrite an input or another report. */
export function targetsOf({ format, output, report = [] }: TargetFlags, inputs: readonly string[]): ReportTarget[] {
  const targets = [target(format, output), ...report.map(parseReport)];
  const paths = targets.flatMap(({ path }) => path ?? []);
  const read = new Set(paths.length > 0 ? inputs.map(identityOf) : []);
  const written = new Set<string>();
  for (const path of paths) {
    const identity = identityOf(path);
    if (read.has(identity)) throw usageError(`${path} is an input, and a report would overwrite it`);
    if (written.has(identity)) throw usageError(`two reports would be written to ${path}`);
    written.add(identity);
  }
  return targets;
}

function target(format: FormatName, path: string | undefined): ReportTarget {
  if (path === '') throw usageError('--output needs the name of a file');
  return path === '-' ? { format } : { format, path };
}

function parseReport(text: string): ReportTarget {
  const { name, path } = REPORT_FLAG.exec(text)?.groups ?? {};
  const format = FORMAT_NAMES.find((known) => known === name);
  if (!format)
    throw usageError(`--report takes FORMAT=FILE, not "${text}"; the formats are ${FORMAT_NAMES.join(', ')}`);
  return target(format, path);
}

/** The same for every name and link of one file. */
function identityOf(path: string): string {
  try {
    const stats = path === STDIN ? fstatSync(0, { bigint: true }) : statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : resolve(path);
  } catch {
    return resolve(path);
  }
}
