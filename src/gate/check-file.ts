import { join } from 'node:path';
import pMap from 'p-map';
import { readBytes, textOf } from '../cli/files.js';
import { HintcheckError } from '../errors.js';
import { baselineName } from './baseline/names.js';
import { openBaseline } from './baseline/store.js';
import { checkQuery, type QueryContext } from './check-query.js';
import type { Config } from './config/load.js';
import type { FileSettings } from './config/settings.js';
import { inFile, problemOf } from './failure.js';
import { graded } from './grading.js';
import { shownPath } from './paths.js';
import type { PlanSource } from './plans.js';
import { type Query, queriesIn } from './queries.js';
import type { CheckedQuery, CheckOptions, Issue } from './types.js';

/** What holds for every file of a run. */
export interface Run {
  readonly config: Config;
  readonly options: CheckOptions;
  /** The files under `queries`. */
  readonly files: ReadonlySet<string>;
  readonly baselines: ReadonlyMap<string, readonly string[]>;
  readonly settingsOf: (file: string) => FileSettings;
  readonly plansFor: (queries: readonly Query[]) => PlanSource;
  readonly concurrency: number;
}

export interface CheckedFile {
  readonly queries: readonly CheckedQuery[];
  readonly orphans: readonly Issue[];
}

/** `file` may be gone, and have left only its baselines. */
export async function checkFile(file: string, run: Run): Promise<CheckedFile> {
  const name = shownPath(join(run.config.root, file));
  const settings = run.settingsOf(file);
  const stored = new Set(run.baselines.get(file));
  const pathOf = (baseline: string): string => shownPath(join(run.config.baselines, baseline));
  try {
    const queries = run.files.has(file) ? await inFile(name, () => readQueries(file, name, settings)) : [];
    const context: QueryContext = {
      ...run.options,
      plansOf: run.plansFor(queries),
      baselineOf(query, current) {
        const baseline = baselineName(query);
        return openBaseline(pathOf(baseline), stored.has(baseline), current);
      },
    };
    const claimed = new Set(queries.map(baselineName));
    const orphans = [...stored]
      .filter((baseline) => !claimed.has(baseline))
      .map(pathOf)
      .map(orphan);
    return {
      queries: await pMap(queries, (query) => checkQuery(query, context), { concurrency: run.concurrency }),
      orphans: graded(orphans, { settings: settings.of(), suppressions: [] }),
    };
  } catch (error) {
    const { dialect } = settings.of();
    return {
      queries: [{ id: file, file: name, dialect, status: 'unchecked', hints: [], issues: [problemOf(error)] }],
      orphans: [],
    };
  }
}

async function readQueries(file: string, name: string, settings: FileSettings): Promise<Query[]> {
  const bytes = await readBytes(name);
  const queries = await queriesIn(file, { name, text: textOrNothing(bytes) }, settings.of);
  const absent = settings.named.find((statement) => !queries.some((query) => query.statement === statement));
  if (absent === undefined) return queries;
  throw new HintcheckError('bad-config', `an override names the statement "${absent}", which this file does not have`);
}

/** An empty file holds no query, which is no fault. */
function textOrNothing(bytes: Buffer): string {
  try {
    return textOf(bytes);
  } catch (error) {
    if (error instanceof HintcheckError && error.code === 'empty-input') return '';
    throw error;
  }
}

function orphan(file: string): Issue {
  const message = "the baseline's query is gone";
  return {
    code: 'orphan-baseline',
    severity: 'warning',
    message,
    place: { file },
    fix: 'delete the baseline, or move it along with its query',
  };
}
