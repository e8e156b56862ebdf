import { sole, unique } from '../../collections.js';
import type { Named } from '../../sql/types.js';
import { listed } from '../../words.js';
import { applyEdits, fixOf, replacing, type Safety } from '../edits.js';
import type { Hint, Word } from '../hint.js';
import { nearest } from '../spelling.js';
import type { Cause, Fix } from '../types.js';

/** Why a word names no relation, and the name that was meant. */
export interface Miss {
  readonly cause: Cause;
  readonly meant?: string;
  readonly safety: Safety;
  /** The word is plainly a slip for a name in the query, and not one from a view or a partition. */
  readonly isSlip: boolean;
}

/** Shorter names are too alike to call one a typo of another. */
const SHORTEST_TYPO = 4;

export function explainMiss(word: string, relations: readonly Named[]): Miss {
  const slip = (code: Cause['code'], message: string, meant: string | undefined): Miss => ({
    cause: { code, message },
    meant,
    safety: 'safe',
    isSlip: true,
  });
  const bare = word.replace(/^,|,$/g, '');
  const last = bare.slice(bare.lastIndexOf('.') + 1).toLowerCase();
  const alike = namesWhere(relations, ({ name }) => name.toLowerCase() === last);
  const aliases = namesWhere(relations, ({ table }) => table?.toLowerCase() === last);
  const meant = alike.includes(bare) ? bare : sole(alike.length > 0 ? alike : aliases);

  if (alike.length + aliases.length > 0) {
    if (bare !== word) return slip('comma-in-name', `the comma is read as part of the name "${word}"`, meant);
    if (bare.includes('.')) return slip('qualified-name', `hints take no schema, so "${word}" names nothing`, meant);
    if (alike.length > 0) return slip('name-case', `names keep their case, and the query's is "${alike[0]}"`, meant);
    const called = listed(aliases.map((alias) => `"${alias}"`));
    return slip('name-behind-alias', `"${word}" is called ${called} in this query`, meant);
  }
  const names = namesWhere(relations, ({ name }) => name !== '');
  const stem = word.replace(/_\d+$/, '');
  const guess = names.includes(stem) ? stem : guessName(word, relations);
  const isSlip = guess !== undefined && word.length >= SHORTEST_TYPO && !differsInNumbering(word, relations);
  const message = `the query has no relation called "${word}"${names.length > 0 ? `, only ${listed(names)}` : ''}`;
  return { cause: { code: 'unknown-name', message }, meant: guess, safety: 'suggested', isSlip };
}

function namesWhere(relations: readonly Named[], test: (relation: Named) => boolean): string[] {
  return unique(relations.filter(test).map(({ name }) => name));
}

function guessName(word: string, relations: readonly Named[]): string | undefined {
  const guess = nearest(
    word,
    relations.flatMap(({ name, table }) => (table ? [name, table] : [name])),
  );
  return guess === undefined ? undefined : relations.find(({ name, table }) => name === guess || table === guess)?.name;
}

/** `sales_2` beside `sales` or `sales_1` may well be a partition. */
function differsInNumbering(word: string, relations: readonly Named[]): boolean {
  const unnumbered = (text: string): string => text.replace(/[\d_]/g, '');
  return relations.some(({ name, table = name }) => unnumbered(table) === unnumbered(word) && /\d/.test(word));
}

/** The hint with every missed word put right; none unless each has a remedy. */
export function renaming(
  hint: Hint,
  misses: ReadonlyMap<Word, Pick<Miss, 'meant' | 'safety'>>,
  quote: (name: string) => string,
): Fix | undefined {
  const found = [...misses].flatMap(([word, { meant }]) =>
    meant === undefined ? [] : [replacing(word, quote(meant))],
  );
  if (found.length < misses.size) return undefined;
  const text = applyEdits(
    hint.text,
    found.map((edit) => ({ ...edit, start: edit.start - hint.start, end: edit.end - hint.start })),
  );
  return fixOf(text, found, [...misses.values()].every(({ safety }) => safety === 'safe') ? 'safe' : 'suggested');
}
