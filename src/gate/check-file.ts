import pLimit from 'p-limit';
import { HintcheckError } from '../errors.js';
import { readBytes, textOf } from '../files/read.js';
import { ddlFor } from '../files/schema.js';
import { instruction } from '../hints/edits.js';
import { baselineName } from './baseline/names.js';
import { openBaseline } from './baseline/store.js';
import { checkQuery, type QueryContext } from './check-query.js';
import type { FileSettings } from './config/settings.js';
import { inFile, problemOf } from './failure.js';
import { graded } from './grading.js';
import { type GateQuery, queriesIn } from './queries.js';
import type { GateRun } from './run.js';
import type { CheckedQuery, Issue } from './types.js';

export interface CheckedFile {
  readonly queries: readonly CheckedQuery[];
  readonly orphans: readonly Issue[];
}

/** `file` may be gone, and have left only its baselines. */
export async function checkFile(file: string, run: GateRun): Promise<CheckedFile> {
  const name = run.shownFile(file);
  const settings = run.settingsOf(file);
  const stored = new Set(run.baselines.get(file));
  try {
    const queries = run.files.has(file) ? await inFile(name, () => readQueries(file, name, settings, run)) : [];
    const context: QueryContext = {
      update: run.update,
      sources: run.sources,
      plansOf: run.plansFor(queries),
      baselineOf(query, current) {
        const baseline = baselineName(query);
        return openBaseline(run.shownBaseline(baseline), stored.has(baseline), current);
      },
    };
    const claimed = new Set(queries.map(baselineName));
    const orphans = [...stored]
      .filter((baseline) => !claimed.has(baseline))
      .map(run.shownBaseline)
      .map(orphan);
    const limited = pLimit(run.concurrency);
    return {
      queries: await Promise.all(queries.map((query) => limited(checkQuery, query, context))),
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

async function readQueries(
  file: string,
  name: string,
  settings: FileSettings,
  { schemas }: GateRun,
): Promise<GateQuery[]> {
  const text = await textOf(await readBytes(name), settings.of().encoding);
  const queries = await queriesIn(file, { name, text }, settings.of, ddlFor(name, schemas.get(settings.of().schema)));
  const names = new Set(queries.map(({ statement }) => statement));
  const absent = settings.named.find((statement) => !names.has(statement));
  if (absent === undefined) return queries;
  throw new HintcheckError('bad-config', `an override names the statement "${absent}", which this file does not have`);
}

function orphan(file: string): Issue {
  const message = "the baseline's query is gone";
  return {
    code: 'orphan-baseline',
    severity: 'warning',
    message,
    place: { file },
    fix: instruction('delete the baseline, or move it along with its query'),
  };
}
