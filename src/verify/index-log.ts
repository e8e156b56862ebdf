import type { Hint, Objection } from '../hints/hint.js';
import type { EngineLog } from '../input/types.js';
import { unquote } from '../sql/lexer.js';
import { listed } from '../words.js';

const NO_INDEX_FOUND = /^available indexes for \w+\((?<relation>.*)\):$/;

/** pg_hint_plan logs which of a hint's indexes the table has, so an empty list proves why the hint fails. */
export function indexesMissingIn({ messages }: EngineLog): (hint: Hint) => Objection[] {
  const relations = new Set(messages.map(({ text }) => unquote(NO_INDEX_FOUND.exec(text)?.groups?.relation ?? '')));
  return ({ demand }) => {
    if (demand?.kind !== 'scan' || demand.indexes.length === 0 || !relations.has(demand.relation)) return [];
    const names = `${demand.regexp ? 'that matches' : 'called'} ${listed(demand.indexes, 'or')}`;
    const message = `the log shows that no index ${names} exists on ${demand.relation}`;
    const cause = { code: 'other-index', message, next: "look up the names of the table's indexes" } as const;
    return [{ force: 'risk', verdict: 'ignored', cause, explains: ['other-scan', 'other-index', 'engine-unused'] }];
  };
}
