import { lazy } from '../collections.js';
import { type Dialect, dialectFor } from '../dialects/index.js';
import { positionsIn } from '../hints/report.js';
import type { Position } from '../hints/types.js';
import { lintVariants } from '../lint/index.js';
import type { LintResult } from '../lint/types.js';
import type { Place } from '../problems/types.js';
import type { SourceFile } from '../source-file.js';
import type { Span } from '../sql/lexer.js';
import { locatorOf } from '../sql/lines.js';
import { openSqlFiles } from '../statements/index.js';
import { UNREAD, unreadMarkers } from '../statements/markers.js';
import { readScriptFile } from '../statements/script.js';
import type { FoundStatement, SqlVariant } from '../statements/types.js';
import type { VerifyResult } from '../verify/types.js';
import type { QueryKey } from './baseline/names.js';
import type { FileSettings, QuerySettings } from './config/settings.js';
import { readSuppressions, type Suppressions } from './suppressions.js';
import type { Issue } from './types.js';

/** One statement of a file, in one of its parameter cases. */
export interface GateQuery extends QueryKey, Suppressions {
  /** The whole file. */
  readonly source: SourceFile;
  /** Its first hint, or else its start. */
  readonly place: Place;
  readonly settings: QuerySettings;
  /** The DDL of the config's `schema`. */
  readonly schema?: readonly string[];
  /** Absent where it can only be linted. */
  readonly plannable?: SqlVariant;
  /** Where a span of the file is. */
  locate(span: Span): Position;
  /** `lint` gives what a server has already said of it. */
  readonly judgedByServer?: boolean;
  lint(): LintResult | VerifyResult;
}

export interface FileQueries {
  readonly queries: readonly GateQuery[];
  /** Those of no query, such as a hint that could not be read. */
  readonly issues: readonly Issue[];
}

export async function queriesIn(
  file: string,
  source: SourceFile,
  settingsOf: FileSettings['of'],
  schema?: readonly string[],
): Promise<FileQueries> {
  const files = (await openSqlFiles(source, settingsOf().encoding)).map((opened) => ({
    source: opened.source,
    contents: opened.read(opened.source.text).contents(dialectOf(settingsOf())),
  }));
  return {
    queries: files.flatMap((one) => queriesOf(file, one.source, one.contents.statements, settingsOf, schema)),
    issues: files.flatMap(({ source: { name, text }, contents }) => {
      const locate = lazy(() => locatorOf(text));
      return unreadMarkers(contents).map(
        ({ start }): Issue => ({ ...UNREAD, severity: 'warning', place: { file: name, ...locate()(start) } }),
      );
    }),
  };
}

function dialectOf({ dialect, engineVersion }: QuerySettings): Dialect {
  return dialectFor(dialect, engineVersion);
}

function queriesOf(
  file: string,
  source: SourceFile,
  found: readonly FoundStatement[],
  settingsOf: FileSettings['of'],
  schema?: readonly string[],
): GateQuery[] {
  if (found.length === 0) return [];
  const locate = positionsIn(source.text, 'sql');
  const placeOf = ({ start }: Pick<Span, 'start'>): Place => {
    const { line, column } = locate({ start, end: start });
    return { file: source.name, line, column };
  };
  const names = namesOf(found);
  return found.flatMap(({ plannable, variants, comments, start }, index) => {
    const statement = names[index];
    const settings = settingsOf(statement);
    const query = {
      file,
      statement,
      source,
      settings,
      schema,
      plannable,
      locate,
      place: placeOf({ start }),
      lint: () => lintVariants(variants, { dialect: dialectOf(settings), schema, place: locate }),
      ...readSuppressions(comments, placeOf),
    };
    const cases = plannable ? Object.keys(settings.parameters ?? {}) : [];
    return cases.length > 0 ? cases.map((name) => ({ ...query, case: name })) : query;
  });
}

/** What the first statement that reaches `line` goes by. The only one of a file needs no name. */
export function statementNameAt(sql: string, line: number, dialect: Dialect): string | undefined {
  const locate = positionsIn(sql, 'sql');
  const found = readScriptFile(sql).contents(dialect).statements;
  return namesOf(found)[
    found.findIndex(({ plannable }) => plannable && locate(plannable.hinted.statement).endLine >= line)
  ];
}

/** Names that differ only in case would share a baseline on some file systems, so they count as repeats. */
function namesOf(found: readonly FoundStatement[]): (string | undefined)[] {
  const uses = new Map<string, number>();
  const outermost = found.filter(({ isNested }) => !isNested).length;
  let number = 0;
  return found.map(({ name, isNested }) => {
    if (!isNested) number++;
    if (name === undefined && outermost === 1) return undefined;
    const own = name ?? String(number);
    const use = (uses.get(own.toLowerCase()) ?? 0) + 1;
    uses.set(own.toLowerCase(), use);
    return use === 1 ? own : `${own}~${use}`;
  });
}
