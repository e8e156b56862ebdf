import { type Dialect, dialectFor } from '../dialects/index.js';
import { isXml } from '../files/read.js';
import { positionsIn } from '../hints/report.js';
import { type HintedStatement, readScript, reread } from '../hints/script.js';
import type { Position } from '../hints/types.js';
import { lintScript } from '../lint/index.js';
import type { LintResult } from '../lint/types.js';
import { isQuery } from '../load/statement.js';
import type { Place } from '../problems/types.js';
import type { SourceFile } from '../source-file.js';
import { type Span, tokenize } from '../sql/lexer.js';
import type { Comment } from '../sql/types.js';
import type { QueryKey } from './baseline/names.js';
import type { FileSettings, QuerySettings } from './config/settings.js';
import { readSuppressions, type Suppressions } from './suppressions.js';

/** One statement of a file, in one of its parameter cases. */
export interface GateQuery extends QueryKey, Suppressions {
  /** The whole file. */
  readonly source: SourceFile;
  /** Its first hint, or else its start. */
  readonly place: Place;
  readonly settings: QuerySettings;
  /** Absent for a mapper's statement, which has no plan. */
  readonly hinted?: HintedStatement;
  lint(): LintResult;
}

interface FoundStatement {
  readonly name?: string;
  readonly start: number;
  readonly comments: readonly Comment[];
  readonly hinted?: HintedStatement;
  lint(dialect: Dialect): LintResult;
}

type Locate = (span: Span) => Position;

/** As sqlc, yesql and aiosql name a statement. */
const NAME_COMMENT = /^(?:--|\/\*)\s*name\s*:\s*(?<name>[\p{L}\w-]+)/u;

export async function queriesIn(
  file: string,
  source: SourceFile,
  settingsOf: FileSettings['of'],
): Promise<GateQuery[]> {
  const dialectOf = ({ dialect, engineVersion }: QuerySettings): Dialect => dialectFor(dialect, engineVersion);
  const locate = positionsIn(source.text, 'sql');
  const placeOf = ({ start }: Pick<Span, 'start'>): Place => {
    const { line, column } = locate({ start, end: start });
    return { file: source.name, line, column };
  };
  const found = await (isXml(file) && source.text.trim() !== '' ? inMapper : inScript)(
    source.text,
    dialectOf(settingsOf()),
    locate,
  );
  const names = namesOf(found);
  return found.flatMap(({ hinted, comments, lint, start }, index) => {
    const statement = names[index];
    const settings = settingsOf(statement);
    const query = {
      file,
      statement,
      source,
      settings,
      hinted,
      place: placeOf({ start }),
      lint: () => lint(dialectOf(settings)),
      ...readSuppressions(comments, placeOf),
    };
    const cases = hinted ? Object.keys(settings.parameters ?? {}) : [];
    return cases.length > 0 ? cases.map((name) => ({ ...query, case: name })) : query;
  });
}

/** What the first statement that reaches `line` goes by. The only one of a file needs no name. */
export function statementNameAt(sql: string, line: number, dialect: Dialect): string | undefined {
  const locate = positionsIn(sql, 'sql');
  const found = inScript(sql, dialect, locate);
  return namesOf(found)[found.findIndex(({ hinted }) => hinted && locate(hinted.statement).endLine >= line)];
}

/** Names that differ only in case would share a baseline on some file systems, so they count as repeats. */
function namesOf(found: readonly FoundStatement[]): (string | undefined)[] {
  const uses = new Map<string, number>();
  return found.map(({ name }, index) => {
    if (name === undefined && found.length === 1) return undefined;
    const own = name ?? String(index + 1);
    const use = (uses.get(own.toLowerCase()) ?? 0) + 1;
    uses.set(own.toLowerCase(), use);
    return use === 1 ? own : `${own}~${use}`;
  });
}

async function inMapper(xml: string, dialect: Dialect, locate: Locate): Promise<FoundStatement[]> {
  const [{ readMapper }, { commentsOf, lintMapped }] = await Promise.all([
    import('../statements/mybatis/mapper.js'),
    import('../statements/mybatis/lint.js'),
  ]);
  return (readMapper(xml) ?? []).map((statement) => ({
    name: statement.id,
    start: statement.start,
    comments: commentsOf(statement, dialect),
    lint: (version) => lintMapped(statement, version, locate),
  }));
}

function inScript(sql: string, dialect: Dialect, place: Locate): FoundStatement[] {
  const script = readScript(sql, dialect);
  const comments = commentsByStatement(sql, script, dialect, place);
  return script.flatMap((hinted, index) => {
    if (hinted.hints.length === 0 && !isQuery(hinted)) return [];
    const own = comments[index] ?? [];
    return {
      name: own.map(({ text }) => NAME_COMMENT.exec(text)?.groups?.name).find(Boolean),
      start: (hinted.hints[0] ?? hinted.statement.tokens[0] ?? hinted.statement).start,
      comments: own,
      hinted,
      lint: (version) => lintScript([reread(hinted, sql, version)], { sql, dialect: version, place }),
    };
  });
}

/** A comment after a semicolon is about the statement before it, on that line or at the end of the file. */
function commentsByStatement(
  sql: string,
  script: readonly HintedStatement[],
  dialect: Dialect,
  locate: Locate,
): Comment[][] {
  const owned = script.map((): Comment[] => []);
  for (const [index, { statement }] of script.entries()) {
    const previous = script[index - 1]?.statement;
    for (const comment of statement.comments) {
      const trails = previous && !comment.follows && locate(comment).line === locate(previous).endLine;
      owned[trails ? index - 1 : index]?.push(comment);
    }
  }
  const end = script.at(-1)?.statement.end ?? 0;
  for (const { type, text, start } of tokenize(sql.slice(end), dialect.sql)) {
    if (type === 'comment') owned.at(-1)?.push({ text, start: end + start, end: end + start + text.length });
  }
  return owned;
}
