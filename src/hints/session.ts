import { unquote } from '../sql/lexer.js';
import type { Statement } from '../sql/types.js';
import { assignmentsOf } from './demands.js';
import type { Hint } from './hint.js';
import type { Session } from './rules/rule.js';

export const NEW_SESSION: Session = { views: new Set(), settings: new Map() };

/** Follows the statements that later hints depend on: SET, RESET and CREATE VIEW. */
export function sessionAfter({ tokens, view }: Statement, session: Session): Session {
  if (view && !view.materialized) return { ...session, views: new Set(session.views).add(view.name) };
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
