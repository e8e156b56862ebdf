import type { Demand, MovementWish, Skew } from '../demands.js';
import { fixOf, inserting, rewrite } from '../edits.js';
import { type BracketText, type Hint, type HintLanguage, ignored, invalid } from '../hint.js';
import { nearest } from '../spelling.js';
import {
  argumentTokens,
  backquoted,
  printSetVar,
  readSetVar,
  SQL_DELIMITER,
  splitArguments,
  unclosedCall,
} from './assignments.js';
import { type BracketReading, bracketHint, joinWordAfterTable, skewOf, unknownWord } from './brackets.js';
import { type Call, callsIn, hintOf, rekeyed } from './calls.js';

export const STARROCKS_WISHES: readonly MovementWish[] = [
  { word: 'broadcast', accepts: ['broadcast'] },
  { word: 'shuffle', accepts: ['shuffle', 'shuffle-reused'] },
  {
    word: 'bucket',
    accepts: ['bucket-shuffle'],
    arguable: ['shuffle-reused'],
    whyNot: 'the left side must be bucketed on the join key, and be unpartitioned or colocated',
  },
  {
    word: 'colocate',
    accepts: ['colocate'],
    whyNot: 'this word only pins the sides, and the optimizer colocates where the tables allow it and it costs least',
  },
];

const SKEW: MovementWish = { word: 'skew', accepts: ['shuffle', 'shuffle-reused'], salted: true };
const SKEW_WITHOUT_ARGUMENTS: BracketReading = {
  flaw: invalid('wrong-arguments', 'skew needs a column and its values: [skew|t.c(1,2)]'),
};
const JOIN_WORDS = [...STARROCKS_WISHES.map(({ word }) => word.toUpperCase()), 'UNREORDER'];

const KEYWORDS = new Map<string, typeof readUserVariables>([
  ['SET_VAR', readSetVar],
  ['SET_USER_VARIABLE', readUserVariables],
]);

const TABLE_WORDS = new Map<string, (bracket: BracketText) => Demand>([
  ['_META_', ({ relation }) => ({ kind: 'table-access', table: relation, method: 'meta' })],
  ['_BINLOG_', ({ relation }) => ({ kind: 'table-access', table: relation, method: 'binlog' })],
  ['_CACHE_STATS_', ({ relation }) => ({ kind: 'table-access', table: relation, method: 'cache-stats' })],
  ['_SYNC_MV_', () => ({ kind: 'invisible', what: 'that a name was looked up as a view', neededByQuery: true })],
  ['_USE_PK_INDEX_', () => ({ kind: 'invisible', what: 'the use of the primary-key index' })],
]);

const WINDOW_WORDS = new Map<string, Demand>([
  ['hash', { kind: 'window', mark: 'useHashBasedPartition', negated: false }],
  ['sort', { kind: 'window', mark: 'useHashBasedPartition', negated: true }],
  ['skewed', { kind: 'window', mark: 'isSkewed', negated: false }],
  ['merge_sort', { kind: 'invisible', what: 'how a window sorts its partitions' }],
  ['skew', { kind: 'invisible', what: 'for sure that a window was split on its hot values' }],
]);

export const starrocksLanguage: HintLanguage = {
  marker: '/*+',
  skipsForeignText: true,
  read(text, body) {
    const readerOf = (word: string): typeof readUserVariables | undefined => KEYWORDS.get(word.toUpperCase());
    const calls = callsIn(text, body, { delimiter: SQL_DELIMITER, isKeyword: (word) => readerOf(word) !== undefined });
    return calls.map((call) => {
      const read = readerOf(call.keyword);
      if (!read) return foreignHint(call);
      if (calls.length > 1) return sharingComment(call, calls, readerOf(calls[0]?.keyword ?? '') !== undefined);
      if (!call.closed) return unclosedCall(call);
      return argumentTokens(text, call).length > 0 ? read(text, call) : emptyCall(call);
    });
  },
  readBracket: (text, bracket) => bracketHint(text, bracket, readBracket(text, bracket)),
  quote: backquoted,
  print: (demand) =>
    demand.kind === 'written-join' ? `[${demand.wish?.word.toUpperCase() ?? 'UNREORDER'}]` : printSetVar(demand),
};

function foreignHint(call: Call): Hint {
  const meant = nearest(call.keyword, KEYWORDS.keys());
  const fix = meant === undefined ? undefined : rewrite(call, rekeyed(call, meant), 'suggested');
  const message = `StarRocks takes ${call.keyword} for a plain comment; its join hints go in brackets after JOIN`;
  const flaw = fix
    ? ignored('unknown-keyword', `StarRocks takes ${call.keyword} for a plain comment`, { fix })
    : ignored('foreign-hint', message);
  return hintOf(call, { flaw });
}

function sharingComment(call: Call, calls: readonly Call[], startsWithHint: boolean): Hint {
  const breaks = calls
    .slice(1)
    .map(({ start, comma }) => ({ ...inserting(start, '*/ /*+ '), start: comma?.start ?? start }));
  const fix = fixOf('give each hint a comment of its own', breaks, 'safe');
  const flaw = startsWithHint
    ? invalid('syntax-error', 'a comment holds one hint and nothing else', { fix })
    : ignored('foreign-hint', `the comment starts with ${calls[0]?.keyword}, so none of it is read`, { fix });
  return hintOf(call, { flaw });
}

function readUserVariables(text: string, call: Call): Hint {
  const pairs = splitArguments(argumentTokens(text, call));
  const wellFormed = pairs.every(
    ([at, name, equals, value]) => at?.key === '@' && name?.type !== 'symbol' && equals?.key === '=' && value,
  );
  if (!wellFormed) {
    return hintOf(call, { flaw: invalid('wrong-arguments', `${call.keyword} takes @name = expression pairs`) });
  }
  const variables = pairs.map(([, name]) => `@${name?.text.toLowerCase()}`);
  return hintOf(call, { demand: { kind: 'invisible', what: 'a user variable', neededByQuery: true, variables } });
}

function emptyCall(call: Call): Hint {
  return hintOf(call, {
    flaw: invalid('wrong-arguments', `StarRocks takes an empty ${call.keyword} for a plain comment`),
  });
}

function readBracket(text: string, bracket: BracketText): BracketReading {
  const word = bracket.tokens[0]?.text ?? '';
  if (bracket.place === 'join') return readJoinBracket(bracket);
  if (bracket.place === 'window') return readWindowBracket(bracket);
  if (bracket.place === 'table') {
    const demand = TABLE_WORDS.get(word)?.(bracket);
    if (demand) return { demand };
    const isJoinWord = JOIN_WORDS.includes(word.toUpperCase());
    return isJoinWord ? joinWordAfterTable(text, bracket) : droppedWord(bracket, [...TABLE_WORDS.keys()]);
  }
  if (bracket.place === 'partition-by') {
    return { flaw: ignored('foreign-hint', 'a window hint goes before PARTITION BY') };
  }
  return word === 'skew' ? { demand: { kind: 'invisible', what: 'a skew rewrite' } } : droppedWord(bracket, ['skew']);
}

function droppedWord(bracket: BracketText, known: readonly string[]): BracketReading {
  const { fix } = unknownWord(bracket, known).flaw;
  const message = `these brackets take ${known.join(', ')}, in just that case; other words are dropped`;
  return { flaw: ignored('unknown-keyword', message, { fix }) };
}

function readWindowBracket(bracket: BracketText): BracketReading {
  const word = bracket.tokens[0]?.key ?? '';
  const demand = WINDOW_WORDS.get(word);
  if (!demand) return unknownWord(bracket, [...WINDOW_WORDS.keys()]);
  return word === 'skew' && !skewIn(bracket) ? SKEW_WITHOUT_ARGUMENTS : { demand };
}

/** In `[x, y]` only `x` is read. */
function readJoinBracket(bracket: BracketText): BracketReading {
  const { tokens, join } = bracket;
  const word = tokens[0]?.key ?? '';
  if (word === 'skew') {
    const skew = skewIn(bracket);
    return skew
      ? { demand: { kind: 'written-join', join, wish: SKEW, pinsSides: true, skew } }
      : SKEW_WITHOUT_ARGUMENTS;
  }
  if (!JOIN_WORDS.includes(word.toUpperCase())) return unknownWord(bracket, JOIN_WORDS);
  const wish = STARROCKS_WISHES.find((one) => one.word === word);
  return { demand: { kind: 'written-join', join, wish, pinsSides: true } };
}

/** `[skew|t.c(1,2)]` */
function skewIn({ tokens }: BracketText): Skew | undefined {
  return tokens[1]?.key === '|' ? skewOf(tokens.slice(2)) : undefined;
}
