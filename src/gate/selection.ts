import { existsSync, realpathSync } from 'node:fs';
import { posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { DBT_MANIFEST } from '../statements/index.js';
import { ownerOf } from './baseline/names.js';
import { type Config, configError, listOf } from './config/load.js';
import { matchesAny } from './config/settings.js';
import { PLAN_FILE, pathFrom, portableGlob, shownPath, stemsOf, withFolders, withoutExtension } from './paths.js';
import { schemaPaths } from './schemas.js';
import type { CheckOptions, Issue } from './types.js';

export const NEVER_SEARCHED = ['**/node_modules/**'];
const ABOVE = /^\.\.(?:\/\.\.)*$/;

/** The files under `queries`, from the config, in an order that is the same on every system. */
export function findFiles(config: Config): string[] {
  const globs = listOf(config.written.queries).map(portableGlob);
  const baselines = `${pathFrom(config.root, config.baselines)}/`;
  const files = globSync(globs, { cwd: config.root, ignore: NEVER_SEARCHED, expandDirectories: false }).filter(
    (file) => !PLAN_FILE.test(file) && !file.startsWith(baselines),
  );
  if (files.length === 0)
    throw configError(config, ['queries'], '"queries" matches no file; its globs start from this file');
  return files.sort();
}

export function unmatchedGlobs(config: Config, files: readonly string[]): Issue[] {
  const known = new Set(files);
  return listOf(config.written.queries).flatMap((glob, index): Issue | [] => {
    if (glob.startsWith('!') || matchesAny([glob], known)) return [];
    const place = { file: shownPath(config.path), line: config.lineOf(['queries', index]) };
    return { code: 'unmatched-glob', severity: 'warning', message: `${glob} matches no file`, place };
  });
}

/** The shards are dealt first, so that a file stays in its own whatever has changed. */
export function select(
  config: Config,
  files: readonly string[],
  { shard, files: changed }: CheckOptions,
): readonly string[] {
  const dealt = shard ? files.filter((_, index) => index % shard.total === shard.index - 1) : files;
  return changed ? dealt.filter(touchedBy(config, changed)) : dealt;
}

/** Case does not count: on some systems it may differ, and checking one file too many does no harm. */
function touchedBy(config: Config, changed: readonly string[]): (file: string) => boolean {
  const { root, path, baselines } = config;
  const fromRoot = (name: string): string => pathFrom(root, name.replaceAll('\\', '/')) || '.';
  const realRoot = realpathSync(root);
  const folder = `${fromRoot(baselines)}/`;
  const names = changed
    .flatMap((name) => [fromRoot(name), ...(existsSync(name) ? [pathFrom(realRoot, realpathSync(name)) || '.'] : [])])
    .map((name) => (name.startsWith(folder) ? ownerOf(name.slice(folder.length)) : name));
  const paths = new Set(names.map((name) => name.toLowerCase()));
  if ([path, baselines].some((global) => paths.has(fromRoot(global).toLowerCase()))) return () => true;
  const schemas = new Set(schemaPaths(config).map((schema) => fromRoot(schema).toLowerCase()));
  if ([...paths].some((name) => withFolders(name).some((above) => schemas.has(above)))) return () => true;
  // A folder above the config holds all that is beside it.
  if ([...paths].some((name) => ABOVE.test(name))) return () => true;
  const stems = new Set([...paths].filter((name) => PLAN_FILE.test(name)).flatMap(stemsOf));
  // Any file of a dbt project can change what its models compile to.
  const touchesProject = (manifest: string): boolean =>
    [...paths].some((name) => withFolders(name).includes(posix.dirname(posix.dirname(manifest))));
  return (file) => {
    const name = file.toLowerCase();
    if (DBT_MANIFEST.test(name) && touchesProject(name)) return true;
    return stems.has(withoutExtension(name)) || withFolders(name).some((above) => paths.has(above));
  };
}
