import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { loadConfig } from '../gate/config/load.js';
import { PLAN_FILE } from '../gate/paths.js';
import { schemaPaths } from '../gate/schemas.js';
import { findFiles } from '../gate/selection.js';
import { isJunitReport, type ReportTarget, type TargetFlags, targetsOf } from './targets.js';

const SQL_OR_YAML = /\.(?:sql|ya?ml)$/i;

/** The reports of `check`. None may take the place of a query, a plan or a baseline, selected by this run or not. */
export async function checkTargets(
  flags: TargetFlags & { readonly changed?: string },
  configPath: string,
): Promise<ReportTarget[]> {
  const targets = targetsOf(flags, [configPath, ...(flags.changed ? [flags.changed] : [])]);
  const paths = targets.flatMap(({ path }) => (path && !isJunitReport(path) ? path : []));
  if (paths.length === 0) return targets;
  const config = await loadConfig(configPath);
  const reserved = paths.filter((path) => {
    const real = existsSync(path) && statSync(path).isFile() ? realpathSync(path) : undefined;
    const name = real ?? resolve(path);
    return PLAN_FILE.test(name) || (SQL_OR_YAML.test(name) && (real || name.startsWith(config.baselines + sep)));
  });
  const queries = findFiles(config).map((file) => join(config.root, file));
  return targetsOf(flags, [...reserved, ...schemaPaths(config), ...queries.filter((file) => !isJunitReport(file))]);
}
