import { setImmediate } from 'node:timers/promises';
import pMap from 'p-map';
import { HintcheckError } from '../errors.js';
import { baselinesByFile } from './baseline/names.js';
import { type CheckedFile, checkFile, type Run } from './check-file.js';
import { configError, connectionUrl, findConfig, loadConfig } from './config/load.js';
import { settingsByFile } from './config/settings.js';
import { capturedPlans } from './plans.js';
import { findFiles, select, unmatchedGlobs } from './selection.js';
import { summaryOf } from './summary.js';
import type { CheckOptions, CheckResult } from './types.js';

/** Checks a repository's queries against their plans and baselines. It throws only where it could check none. */
export async function check(options: CheckOptions = {}): Promise<CheckResult> {
  requireShard(options);
  const config = await loadConfig(findConfig(options.config));
  const url = connectionUrl(config);
  const files = new Set(findFiles(config));
  const settingsOf = settingsByFile(config, [...files]);
  const baselines = baselinesByFile(config.baselines);
  const selected = select(config, [...new Set([...files, ...baselines.keys()])], options);

  const needsServer = url !== undefined && selected.some((file) => files.has(file));
  const server = needsServer ? await (await import('./server.js')).openServer(url, config, options.signal) : undefined;
  const run: Run = {
    config,
    options,
    files,
    baselines,
    settingsOf,
    plansFor: server?.plansFor ?? capturedPlans,
    concurrency: server?.poolSize ?? 1,
  };
  const checked = await checkFiles(selected, run).finally(() => server?.close());

  const queries = checked.flatMap((file) => file.queries);
  if (queries.length === 0 && !options.files && !options.shard)
    throw configError(config, ['queries'], 'the files under "queries" hold no query');
  return {
    dialect: config.written.dialect,
    updated: options.update ?? false,
    summary: summaryOf(queries),
    queries,
    issues: [...unmatchedGlobs(config, [...files]), ...checked.flatMap(({ orphans }) => orphans)],
  };
}

function requireShard({ shard }: CheckOptions): void {
  if (!shard) return;
  const { index, total } = shard;
  if (Number.isInteger(index) && Number.isInteger(total) && index >= 1 && index <= total) return;
  throw new HintcheckError('usage', 'a shard is INDEX/TOTAL, such as 2/4, and its index counts from 1');
}

function checkFiles(files: readonly string[], run: Run): Promise<CheckedFile[]> {
  const { onProgress, signal } = run.options;
  let done = 0;
  const checkOne = async (file: string): Promise<CheckedFile> => {
    // Files are read without waiting, so nothing else would let a signal in.
    await setImmediate();
    if (signal?.aborted) throw new HintcheckError('interrupted', 'the check was interrupted');
    const checked = await checkFile(file, run);
    onProgress?.(++done, files.length);
    return checked;
  };
  return pMap(files, checkOne, { concurrency: run.concurrency });
}
