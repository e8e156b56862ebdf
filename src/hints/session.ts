import { unquote } from '../sql/lexer.js';
import type { Statement } from '../sql/types.js';
import { assignmentsOf } from './demands.js';
import type { Hint } from './hint.js';
import type { Session } from './rules/rule.js';

export const NEW_SESSION: Session = { views: new Set(), settings: new Map() };

/** What holds for all of a script's statements: a name that any of them makes a view of is one. */
export function sessionOf(statements: readonly Statement[]): Session {
  return {
    ...NEW_SESSION,
    views: new Set(statements.flatMap(({ view }) => (view && !view.materialized ? view.name : []))),
  };
}

/** Follows SET and RESET, which later hints depend on. */
export function sessionAfter({ tokens }: Statement, session: Session): Session {
  const verb = tokens[0]?.key;
  if (verb !== 'set' && verb !== 'reset') return session;
  const words = tokens.slice(/^(?:session|local|global)$/.test(tokens[1]?.key ?? '') ? 2 : 1);
  const assignAt = words.findIndex(({ key }) => key === '=' || key === 'to');
  const texts = words.map(({ text }) => unquote(text).toLowerCase());
  const name = texts.slice(0, assignAt < 0 ? undefined : assignAt).join('');
  const settings = new Map(name === 'all' ? [] : session.settings);
  if (assignAt < 0) settings.delete(name);
  else settings.set(name, texts[assignAt + 1] ?? '');
  return { ...session, settings };
}

/** The session's settings, and over them those that the hints make. */
export function settingsInForce(hints: readonly Hint[], { settings }: Session): Map<string, string> {
  const assignments = hints.flatMap(({ demand }) => assignmentsOf(demand));
  return new Map([...settings, ...assignments.map(({ name, value }) => [name, value] as const)]);
}
