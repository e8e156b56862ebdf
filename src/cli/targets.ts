import { existsSync, fstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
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
    if (read.has(identity)) throw usageError(`${path} is an input or a saved plan, and a report would overwrite it`);
    if (written.has(identity)) throw usageError(`two reports would be written to ${path}`);
    written.add(identity);
  }
  return targets;
}

/** A search for mappers also finds the report of an earlier run. */
export function isJunitReport(path: string): boolean {
  return path.endsWith('.xml') && existsSync(path) && /^<\?xml[^>]*>\s*<testsuites\b/.test(readFileSync(path, 'utf8'));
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
    return futurePath(resolve(path));
  }
}

/** Where a file that is not there yet would be, through any link to a folder above it. */
function futurePath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(futurePath(dirname(path)), basename(path));
}
