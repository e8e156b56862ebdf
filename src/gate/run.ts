import type { Config } from './config/load.js';
import { type FileSettings, settingsByFile } from './config/settings.js';
import { shownUnder } from './paths.js';
import { capturedPlans, type PlanSource } from './plans.js';
import type { FileQueries, GateQuery } from './queries.js';
import type { Schemas } from './schemas.js';
import type { CheckOptions } from './types.js';

/** What a run is about, as data that can be sent to a thread. */
export interface GateScope extends Pick<CheckOptions, 'update' | 'sources'> {
  readonly config: Pick<Config, 'root' | 'baselines' | 'written'>;
  /** The files under `queries`. */
  readonly files: ReadonlySet<string>;
  readonly baselines: ReadonlyMap<string, readonly string[]>;
  readonly schemas: Schemas;
}

/** What holds for every file of a run. */
export interface GateRun extends GateScope {
  readonly shownFile: (file: string) => string;
  readonly shownBaseline: (baseline: string) => string;
  readonly settingsOf: (file: string) => FileSettings;
  readonly plansFor: (queries: readonly GateQuery[]) => PlanSource;
  /** With a server. */
  readonly hintTable?: (settings: FileSettings) => Promise<FileQueries>;
  readonly concurrency: number;
}

export function runOnCaptures(scope: GateScope): GateRun {
  const { root, baselines, written } = scope.config;
  return {
    ...scope,
    shownFile: shownUnder(root),
    shownBaseline: shownUnder(baselines),
    settingsOf: settingsByFile(written),
    plansFor: capturedPlans,
    concurrency: 1,
  };
}
