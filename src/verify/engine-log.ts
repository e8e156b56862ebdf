import { groupBy, sole } from '../collections.js';
import type { Dialect } from '../dialects/index.js';
import { assignmentsOf, type Demand } from '../hints/demands.js';
import { readLooseHints } from '../hints/find.js';
import type { Hint } from '../hints/hint.js';
import type { EngineLog, LogEntry, LogMessage } from '../input/types.js';

const REJECTED_SETTING = /parameter "(?<name>[^"]+)"/;
const REJECTED_KEYWORD = /Unrecognized hint keyword "(?<keyword>[^"]+)"/;
const SYNTAX_ERROR = /hint syntax error at or near "(?<rest>.*)"/s;
const REJECTED_WORKERS = /number of workers = (?<workers>\d+) is larger/;

/** The kinds of hint that a log lists without fail. pg_hint_plan's own lists every kind. */
const LISTED_KINDS: Readonly<Partial<Record<LogEntry['source'], readonly Demand['kind'][]>>> = {
  gporca: ['scan', 'join-method', 'join-order', 'rows'],
  doris: ['join-order', 'written-order', 'rule'],
};

/** After a fallback both optimizers have written a log, and only the second speaks of the plan. */
function entriesFor({ entries }: EngineLog, { logOf }: Dialect): LogEntry[] {
  return entries.filter(({ source }) => source !== 'plan-advice' && (logOf === undefined || source === logOf));
}

function hintsIn(entry: LogEntry, { language }: Dialect): Hint[] {
  return readLooseHints(language.fromLog?.(entry.text) ?? entry.text, language);
}

/** The hints as the engine reprinted them, for when the statement is not at hand. */
export function hintsFromLog(log: EngineLog, dialect: Dialect): Map<Hint, LogEntry> {
  const listed = entriesFor(log, dialect).flatMap((entry) =>
    hintsIn(entry, dialect).map((hint) => [hint, entry] as const),
  );
  return new Map([...listed, ...log.messages.flatMap((message) => unknownHintIn(message, dialect))]);
}

/** A hint with an unknown keyword is in no list. Only its syntax error quotes it, with the rest of its text. */
function unknownHintIn({ text, detail = '', line }: LogMessage, { language }: Dialect): (readonly [Hint, LogEntry])[] {
  const [hint] = readLooseHints(SYNTAX_ERROR.exec(text)?.groups?.rest ?? '', language);
  if (!hint || REJECTED_KEYWORD.exec(detail)?.groups?.keyword !== hint.keyword) return [];
  return [[hint, { text: hint.text, status: 'error', source: 'pg_hint_plan', message: detail, line }]];
}

/** What the log says about each hint, where an entry can be told to be that hint's. */
export function matchLog(
  hints: readonly Hint[],
  log: EngineLog,
  dialect: Dialect,
  isStanding: (hint: Hint) => boolean,
): Map<Hint, LogEntry> {
  if (log.entries.length + log.messages.length === 0) return new Map();
  const logged = groupBy(
    [...hintsFromLog(log, dialect)].flatMap(([hint, entry]) =>
      identitiesOf(hint).map((identity) => ({ identity, entry })),
    ),
    ({ identity }) => identity,
  );
  const written = groupBy(
    hints.flatMap((hint) => identitiesOf(hint).map((identity) => ({ identity, hint }))),
    ({ identity }) => identity,
  );
  const matches = new Map<Hint, LogEntry>();
  const assign = (hint: Hint | undefined, entry: LogEntry | undefined): void => {
    // Of a hint's several entries, a complaint counts.
    if (hint && entry && (matches.get(hint)?.status ?? 'used') === 'used') matches.set(hint, entry);
  };
  for (const [identity, alike] of written) {
    const entries = logged.get(identity)?.map(({ entry }) => entry) ?? [];
    const twins = alike.map(({ hint }) => hint);
    if (entries.length >= twins.length && entries.every(({ status }) => status === entries[0]?.status)) {
      for (const [index, hint] of twins.entries()) assign(hint, entries[index]);
    } else assign(sole(twins.filter(isStanding)), sole(entries.filter(({ status }) => status !== 'duplicate')));
  }
  for (const { text, detail = '', line } of log.messages) {
    const hint = hints.findLast((one) => isRejected(one, `${text} ${detail}`));
    const message = detail && text.includes('hint syntax error') ? detail : text;
    if (hint) matches.set(hint, { text: hint.text, status: 'error', source: 'pg_hint_plan', message, line });
  }
  return matches;
}

function isRejected({ demand, keyword }: Hint, complaint: string): boolean {
  if (demand && REJECTED_KEYWORD.exec(complaint)?.groups?.keyword === keyword) return true;
  if (demand?.kind === 'parallel') return REJECTED_WORKERS.exec(complaint)?.groups?.workers === String(demand.workers);
  const rejected = REJECTED_SETTING.exec(complaint)?.groups?.name?.toLowerCase();
  return assignmentsOf(demand).some(({ name }) => name === rejected);
}

/** Tests for a hint that the log would list had the engine read it, and does not. */
export function omittedFrom(log: EngineLog, dialect: Dialect): (hint: Hint) => boolean {
  const [entry] = entriesFor(log, dialect);
  if (!entry) return () => false;
  const listed = new Set([...hintsFromLog(log, dialect).keys()].flatMap(identitiesOf));
  return (hint) => {
    const identities = hint.demand ? identitiesOf(hint) : [];
    const belongs = LISTED_KINDS[entry.source]?.some((kind) => kind === hint.demand?.kind) ?? true;
    return belongs && !identities.every((identity) => listed.has(identity));
  };
}

/**
 * What stays the same when an engine reprints a hint: it sorts names, drops failed methods, and lists rules one
 * by one.
 */
function identitiesOf({ demand, text }: Hint): string[] {
  if (!demand) return [text.replace(/\s/g, '').toLowerCase()];
  if (demand.kind === 'rule') return demand.rules.map((rule) => `${demand.negated} ${rule}`);
  return [JSON.stringify(essenceOf(demand))];
}

function essenceOf(demand: Demand): unknown {
  switch (demand.kind) {
    case 'join-order':
      return [demand.relations, demand.fixesSides, demand.steps.map(({ from, middle, to }) => [from, middle, to])];
    case 'written-join':
      return demand.wish?.word;
    case 'table-access':
      return [demand.kind, demand.method];
    case 'materialized-view':
      return [demand.kind, demand.negated, demand.views.at(-1)?.name];
    default:
      return 'relations' in demand ? { ...demand, relations: demand.relations.toSorted() } : demand;
  }
}
