import { existsSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { escapePath, globSync } from 'tinyglobby';
import { stringify } from 'yaml';
import { groupBy, unique } from '../collections.js';
import { dialectFor } from '../dialects/index.js';
import { HintcheckError } from '../errors.js';
import { fileError, readText } from '../files/read.js';
import { readPair } from '../load/captures.js';
import { possibleEngines } from '../load/engines.js';
import { enginesOf } from '../load/index.js';
import { DIALECT_NAMES, type DialectName } from '../plan/types.js';
import { readerFor } from '../statements/index.js';
import { CONFIG_NAMES } from './config/load.js';
import type { WrittenConfig } from './config/schema.js';
import { stemsOf, withoutExtension } from './paths.js';
import { SUFFIXES } from './plans.js';
import { NEVER_SEARCHED } from './selection.js';

export interface Initialised {
  readonly path: string;
  readonly config: WrittenConfig;
  /** Other engines that the files would fit as well. */
  readonly alternatives: readonly DialectName[];
  readonly files: number;
  readonly withPlans: number;
}

interface QueryFile {
  readonly file: string;
  readonly hasPlan: boolean;
  /** Likeliest first; all of them where the file shows nothing. */
  readonly engines: readonly DialectName[];
  readonly isHinted: boolean;
}

/** Builds copy mappers and SQL into these. */
const BUILD_FOLDERS = '**/{target,build,dist,out,vendor}/**';
const HINT_MARK = /\/\*\s*\+|\bjoin\s*\[/i;
const SCHEMA = 'node_modules/hintcheck/hintcheck.schema.json';

/** Writes a config into the working directory, for the folders that hold hints or plans. */
export async function init(given: DialectName | undefined): Promise<Initialised> {
  const existing = CONFIG_NAMES.find((name) => existsSync(name));
  if (existing) throw new HintcheckError('usage', `${existing} is already there, and is left as it is`);
  const found = await survey();
  if (found.length === 0)
    throw new HintcheckError('usage', 'there is no *.sql file and no MyBatis mapper in this folder');
  const telling = found.filter(({ hasPlan, isHinted }) => hasPlan || isHinted);
  const queries = unique((telling.length > 0 ? telling : found).map(({ file }) => globFor(file)));
  const [dialect, ...alternatives] = given ? [given] : likeliestEngines(telling);
  const overrides = given ? [] : overridesFor(telling, dialect);
  const config = { dialect, queries, ...(overrides.length > 0 && { overrides }) };
  const covered = found.filter(({ file }) => queries.includes(globFor(file)));

  const [path] = CONFIG_NAMES;
  const heading = existsSync(SCHEMA) ? `# yaml-language-server: $schema=${SCHEMA}\n` : '';
  try {
    writeFileSync(path, heading + stringify(config, { singleQuote: true, lineWidth: 0 }), { flag: 'wx' });
  } catch (error) {
    throw fileError(error, `${path} cannot be written`);
  }
  return {
    path,
    config,
    alternatives,
    files: covered.length,
    withPlans: covered.filter(({ hasPlan }) => hasPlan).length,
  };
}

async function survey(): Promise<QueryFile[]> {
  const search = (glob: string): string[] =>
    globSync(glob, { ignore: [...NEVER_SEARCHED, BUILD_FOLDERS], caseSensitiveMatch: false }).sort();
  const plans = new Map(search(`**/*${SUFFIXES.after}`).flatMap((plan) => stemsOf(plan).map((stem) => [stem, plan])));
  const found: QueryFile[] = [];
  for (const file of search('**/*.{sql,xml}')) {
    const sql = await attempt(() => readText(file));
    const read = await readerFor(file);
    if (!sql || !(await attempt(() => read(sql).statements(dialectFor('postgres'))))?.length) continue;
    const plan = plans.get(withoutExtension(file));
    const byPlan = plan
      ? await attempt(async () => enginesOf(readPair(undefined, await readText(plan)), { sql }))
      : undefined;
    const engines = byPlan ?? possibleEngines([], sql, undefined);
    found.push({ file, hasPlan: plan !== undefined, engines, isHinted: HINT_MARK.test(sql) });
  }
  return found;
}

/** A file that cannot be read tells nothing here; `check` reports it. */
async function attempt<T>(work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof HintcheckError) return undefined;
    throw error;
  }
}

/** One glob for each top folder and kind of file, so that queries added later are found too. */
function globFor(file: string): string {
  const [top = '', ...below] = file.split('/');
  return `${below.length > 0 ? `${escapePath(top)}/**/` : ''}*${posix.extname(file)}`;
}

/** Those that most files fit, the likeliest first. */
function likeliestEngines(found: readonly QueryFile[]): [DialectName, ...DialectName[]] {
  const telling = found.filter(({ engines }) => engines.length < DIALECT_NAMES.length);
  const candidates = unique(telling.flatMap(({ engines }) => engines));
  const fits = candidates.map((name) => telling.filter(({ engines }) => engines.includes(name)).length);
  const [first, ...others] = candidates.filter((_, index) => fits[index] === Math.max(...fits));
  if (first) return [first, ...others];
  throw new HintcheckError('ambiguous-dialect', 'no hint or plan here shows the engine: pass --dialect');
}

function overridesFor(found: readonly QueryFile[], dialect: DialectName): NonNullable<WrittenConfig['overrides']> {
  const others = found.filter(({ engines }) => !engines.includes(dialect));
  return Array.from(
    groupBy(others, ({ engines }) => engines[0]),
    ([name, files]) => ({
      files: files.map(({ file }) => escapePath(file)),
      dialect: name,
    }),
  );
}
