import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { HintcheckError } from '../errors.js';
import { blaming, readBytes, textOf } from './read.js';

/** The scripts that undo or test a migration, as golang-migrate, Diesel, Flyway and Sqitch name them. */
const NOT_APPLIED = ['**/{,*[._-]}{down,undo,rollback}.sql', '**/U[0-9]*__*.sql', '**/{revert,verify}/**'];

/** Flyway runs these after the numbered ones. */
const REPEATABLE = /(?:^|\/)R__[^/]*$/;

export interface DdlFiles {
  /** In the order in which they apply. */
  readonly files: readonly string[];
  readonly texts: readonly string[];
}

/** Reads files of DDL, and the migrations of each folder. */
export async function readSchema(paths: readonly string[], encoding?: string): Promise<DdlFiles> {
  const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  const files = paths.flatMap((path) => (isFolder(path) ? migrationsIn(path) : path));
  const read = async (file: string): Promise<string> => textOf(await readBytes(file), encoding);
  const texts: string[] = [];
  for (const file of files) texts.push(await read(file).catch(blaming(file)));
  return { files: files.map((file) => resolve(file)), texts };
}

/** The DDL that holds for a file's statements. A migration's own hints ran on the schema as it was then. */
export function ddlFor(path: string, schema: DdlFiles | undefined): readonly string[] | undefined {
  const own = schema?.files.indexOf(resolve(path)) ?? -1;
  return own < 0 ? schema?.texts : schema?.texts.slice(0, own);
}

/** In the order of their numbers: V2 before V10. */
function migrationsIn(folder: string): string[] {
  const files = globSync('**/*.sql', { cwd: folder, ignore: NOT_APPLIED, caseSensitiveMatch: false });
  if (files.length === 0) throw new HintcheckError('unreadable-file', `${folder}: holds no .sql file`);
  const { compare } = new Intl.Collator('en');
  return files.sort((one, other) => compare(rankOf(one), rankOf(other))).map((file) => join(folder, file));
}

/** A counter sorts as a number. A timestamp sorts as text, since one folder may write it with and without the time. */
function rankOf(file: string): string {
  const padded = file.replace(/\d+/g, (digits) =>
    digits.length < 8 ? digits.padStart(20, '0') : digits.padEnd(20, '9'),
  );
  return `${Number(REPEATABLE.test(file))}${padded.replaceAll('/', ' ')}`;
}
