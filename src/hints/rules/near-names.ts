import { groupBy, memoize, sole, unique } from '../../collections.js';
import type { Named } from '../../sql/types.js';
import { listed } from '../../words.js';
import { applyEdits, breaksComment, fixOf, replacing, type Safety } from '../edits.js';
import type { Hint, Word } from '../hint.js';
import { nearest } from '../spelling.js';
import type { Cause, Fix } from '../types.js';

/** Why a word names no relation, and the name that was meant. */
export interface NameMiss {
  readonly cause: Cause;
  readonly meant?: string;
  readonly safety: Safety;
  /** The word is plainly a slip for a name in the query, and not one from a view or a partition. */
  readonly isSlip: boolean;
}

/** Shorter names are too alike to call one a typo of another. */
const SHORTEST_TYPO = 4;

/** A guess compares a word with every name, so only this many are made among the same relations. */
const MOST_GUESSES = 100;

/** Explains words that are the name of none of `relations`. */
export function missesAmong(relations: readonly Named[]): (word: string) => NameMiss {
  const slipIn = slipFinder(relations);
  const guessAt = guesser(relations);
  const names = unique(relations.map(({ name }) => name)).filter(Boolean);
  const others = names.length > 0 ? `, only ${listed(names)}` : '';
  return memoize(
    (word) =>
      slipIn(word) ?? {
        cause: { code: 'unknown-name', message: `the query has no relation called "${word}"${others}` },
        safety: 'suggested',
        ...guessAt(word),
      },
  );
}

/** Finds a relation that the word does mean, but for a comma, a schema, its case or an alias. */
function slipFinder(relations: readonly Named[]): (word: string) => NameMiss | undefined {
  const byName = groupBy(relations, ({ name }) => name.toLowerCase());
  const byTable = groupBy(relations, ({ table }) => table?.toLowerCase());
  const namesOf = (group: readonly Named[] = []): string[] => unique(group.map(({ name }) => name));
  return (word) => {
    const bare = word.replace(/^,|,$/g, '');
    const last = bare.slice(bare.lastIndexOf('.') + 1).toLowerCase();
    const [alike, aliases] = [namesOf(byName.get(last)), namesOf(byTable.get(last))];
    const candidates = alike.length > 0 ? alike : aliases;
    if (candidates.length === 0) return undefined;
    const meant = alike.includes(bare) ? bare : sole(candidates);
    const slip = (code: Cause['code'], message: string): NameMiss => ({
      cause: { code, message },
      meant,
      safety: 'safe',
      isSlip: true,
    });
    if (bare !== word) return slip('comma-in-name', `the comma is read as part of the name "${word}"`);
    if (bare.includes('.')) return slip('qualified-name', `hints take no schema, so "${word}" names nothing`);
    if (alike.length > 0) return slip('name-case', `names keep their case, and the query's is "${alike[0]}"`);
    return slip(
      'name-behind-alias',
      `"${word}" is called ${listed(aliases.map((alias) => `"${alias}"`))} in this query`,
    );
  };
}

function guesser(relations: readonly Named[]): (word: string) => Pick<NameMiss, 'meant' | 'isSlip'> {
  const names = new Set(relations.map(({ name }) => name));
  const spellings = relations.flatMap(({ name, table }) => (table ? [name, table] : [name]));
  const stems = new Set(relations.map(({ name, table = name }) => unnumbered(table)));
  const initials = new Set(spellings.map((spelling) => spelling.charAt(0).toLowerCase()));
  let guesses = 0;
  const nameNear = (word: string): string | undefined => {
    const near = guesses++ < MOST_GUESSES ? nearest(word, spellings) : undefined;
    return near && relations.find(({ name, table }) => name === near || table === near)?.name;
  };
  return (word) => {
    const unsuffixed = word.replace(/_\d+$/, '');
    const meant = unsuffixed && names.has(unsuffixed) ? unsuffixed : nameNear(word);
    // `sales_2` beside `sales` or `sales_1` may well be a partition.
    const mayBePartition = /\d/.test(word) && stems.has(unnumbered(word));
    // `t_order` beside `v_order` may well be the table inside that view.
    const hasOwnPrefix = !initials.has(word.charAt(0).toLowerCase());
    return { meant, isSlip: meant !== undefined && word.length >= SHORTEST_TYPO && !mayBePartition && !hasOwnPrefix };
  };
}

function unnumbered(name: string): string {
  return name.replace(/[\d_]/g, '');
}

/** The hint with every missed word put right; none unless each has a remedy. */
export function renaming(
  hint: Hint,
  misses: ReadonlyMap<Word, Pick<NameMiss, 'meant' | 'safety'>>,
  quote: (name: string) => string,
): Fix | undefined {
  const found = [...misses].flatMap(([word, { meant }]) =>
    meant === undefined || breaksComment(meant) ? [] : [replacing(word, quote(meant))],
  );
  if (found.length < misses.size) return undefined;
  const text = applyEdits(
    hint.text,
    found.map((edit) => ({ ...edit, start: edit.start - hint.start, end: edit.end - hint.start })),
  );
  return fixOf(text, found, [...misses.values()].every(({ safety }) => safety === 'safe') ? 'safe' : 'suggested');
}
