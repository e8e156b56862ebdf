import type { Demand, DemandOf, RowsOperator } from '../demands.js';
import type { Word } from '../hint.js';

/** The part of a demand that its keyword decides. */
export type Meaning =
  | Pick<DemandOf<'scan'>, 'kind' | 'method' | 'negated' | 'regexp'>
  | Pick<DemandOf<'join-method'>, 'kind' | 'method' | 'negated'>
  | Pick<DemandOf<'movement'>, 'kind' | 'movement' | 'negated'>
  | Pick<DemandOf<'memoize'>, 'kind' | 'negated'>
  | { readonly kind: 'runtime-filter' | 'disable-index' | 'rows' | 'parallel' | 'setting' | 'join-order' };

type Arguments =
  | { readonly demand: Demand; readonly names: readonly Word[] }
  /** `problem` completes "KEYWORD …". `meant` holds the arguments that were probably meant. */
  | { readonly problem: string; readonly meant?: readonly string[]; readonly sure?: boolean };

const NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const ROWS_OPERATOR = /^[#+*-]/;

/** No server allows more: it is the ceiling of `max_parallel_workers`. */
const MOST_WORKERS = 1024;

export function readArguments(meaning: Meaning, words: readonly Word[]): Arguments {
  const texts = words.map(({ text }) => text);
  const read = argumentsOf(meaning, words, texts);
  if (!('problem' in read) || !texts.some((text) => text.includes(','))) return read;
  const meant = texts.flatMap((text) => text.split(',')).filter(Boolean);
  return { problem: `${read.problem}; a comma separates nothing`, meant, sure: true };
}

function argumentsOf(meaning: Meaning, words: readonly Word[], texts: readonly string[]): Arguments {
  const [relation, ...rest] = texts;
  switch (meaning.kind) {
    case 'scan':
      return scanArguments(meaning, words, texts);
    case 'disable-index':
      if (relation === undefined || rest.length === 0) return { problem: 'needs a table and at least one index' };
      return { demand: { kind: 'disable-index', relation, indexes: rest }, names: words.slice(0, 1) };
    case 'movement':
      if (texts.length === 0) return { problem: 'needs a table' };
      return { demand: { ...meaning, relations: texts }, names: words };
    case 'rows':
      return rowsArguments(words, texts);
    case 'parallel':
      return parallelArguments(words, texts);
    case 'setting':
      return settingArguments(texts);
    default:
      if (texts.length < 2) return { problem: 'needs at least two relations' };
      return { demand: { ...meaning, relations: texts } as Demand, names: words };
  }
}

function takesIndexes({ method, negated }: Pick<DemandOf<'scan'>, 'method' | 'negated'>): boolean {
  return !negated && (method === 'index' || method === 'index-only' || method === 'bitmap');
}

function scanArguments(
  meaning: Extract<Meaning, { kind: 'scan' }>,
  words: readonly Word[],
  texts: readonly string[],
): Arguments {
  const [relation, ...indexes] = texts;
  if (relation === undefined) return { problem: 'needs a table' };
  if (indexes.length > 0 && !takesIndexes(meaning)) {
    return { problem: 'takes one table and no index', meant: [relation] };
  }
  return { demand: { ...meaning, relation, indexes }, names: words.slice(0, 1) };
}

function rowsArguments(words: readonly Word[], texts: readonly string[]): Arguments {
  const relations = texts.slice(0, -1);
  const correction = texts.at(-1) ?? '';
  if (!ROWS_OPERATOR.test(correction)) {
    const problem = 'must end with a number that starts with #, +, - or *';
    if (!NUMBER.test(correction)) return { problem };
    const apart = /^[#+*-]$/.test(relations.at(-1) ?? '');
    const meant = apart ? [...relations.slice(0, -1), relations.at(-1) + correction] : [...relations, `#${correction}`];
    return { problem, meant, sure: apart };
  }
  if (!NUMBER.test(correction.slice(1))) return { problem: `needs a number after ${correction[0]}` };
  if (relations.length < 2) return { problem: 'corrects only joins, so it needs at least two relations' };
  const [operator, value] = [correction[0] as RowsOperator, Number(correction.slice(1))];
  return { demand: { kind: 'rows', relations, operator, value }, names: words.slice(0, -1) };
}

function parallelArguments(words: readonly Word[], texts: readonly string[]): Arguments {
  const [relation, count, mode = 'soft', ...excess] = texts;
  if (relation === undefined || count === undefined || excess.length > 0) {
    return { problem: 'takes a table, a number of workers, and soft or hard' };
  }
  const workers = Math.trunc(Number(count));
  if (!NUMBER.test(count) || workers < 0 || workers > MOST_WORKERS) {
    return { problem: 'needs a number of workers from 0 to max_worker_processes' };
  }
  if (!/^(?:soft|hard)$/i.test(mode)) return { problem: 'ends with soft or hard', meant: [relation, count, 'hard'] };
  return { demand: { kind: 'parallel', relation, workers, hard: /hard/i.test(mode) }, names: words.slice(0, 1) };
}

function settingArguments(texts: readonly string[]): Arguments {
  const [name, value, ...excess] = texts;
  if (name !== undefined && value !== undefined && excess.length === 0 && !`${name}${value[0]}`.includes('=')) {
    return { demand: { kind: 'setting', assignments: [{ name: name.toLowerCase(), value }] }, names: [] };
  }
  const pieces = texts.flatMap((text) => text.split('=')).filter((text) => text && text.toLowerCase() !== 'to');
  const problem = 'takes a name and a value, with only a blank between them';
  return pieces.length === 2 ? { problem, meant: pieces, sure: true } : { problem };
}

/** The inverse of `readArguments`. */
export function argumentsFor(demand: Demand): readonly string[] | undefined {
  switch (demand.kind) {
    case 'scan':
    case 'disable-index':
      return [demand.relation, ...demand.indexes];
    case 'parallel':
      return [demand.relation, String(demand.workers), ...(demand.hard ? ['hard'] : [])];
    case 'rows':
      return [...demand.relations, demand.operator + demand.value];
    case 'setting':
      return demand.assignments.flatMap(({ name, value }) => [name, value]);
    default:
      return 'relations' in demand ? demand.relations : undefined;
  }
}
