import { isIdentifier, type Token, unquote } from '../../sql/lexer.js';
import type { Demand, MovementWish, ViewName } from '../demands.js';
import { rewrite } from '../edits.js';
import { type BracketText, type Hint, type HintLanguage, ignored, invalid } from '../hint.js';
import { nearest } from '../spelling.js';
import {
  argumentTokens,
  backquoted,
  printSetVar,
  readSetVar,
  SQL_DELIMITER,
  splitAtNames,
  unclosedCall,
} from './assignments.js';
import { type BracketReading, bracketHint, joinWordAfterTable, skewOf, unknownWord } from './brackets.js';
import { type Call, type CallSyntax, callsIn, hintOf, rekeyed } from './calls.js';
import { joinOrderOf, printJoinTree, readJoinTree, type TreeItem } from './join-tree.js';

/** To Nereids, `shuffle` only rules out a broadcast. The old planner takes it for a shuffle of both sides. */
export const DORIS_WISHES: readonly MovementWish[] = [
  { word: 'broadcast', accepts: ['broadcast'], hashOnly: true },
  {
    word: 'shuffle',
    accepts: ['shuffle', 'shuffle-reused', 'bucket-shuffle', 'colocate'],
    acceptsOn: { legacy: ['shuffle'] },
    hashOnly: true,
  },
];

const JOIN_WORDS = DORIS_WISHES.map(({ word }) => word);

type ReadCall = (text: string, call: Call) => Hint;

const KEYWORDS = new Map<string, ReadCall>([
  ['LEADING', readLeading],
  ['ORDERED', (_, call) => hintOf(call, { demand: { kind: 'written-order' } })],
  ['SET_VAR', (text, call) => readSetVar(text, call, splitAtNames)],
  ['PREAGGOPEN', (_, call) => hintOf(call, { demand: { kind: 'pre-aggregation' } })],
  ['USE_CBO_RULE', rulesHint(false)],
  ['NO_USE_CBO_RULE', rulesHint(true)],
  ['USE_MV', viewsHint(false)],
  ['NO_USE_MV', viewsHint(true)],
]);

const CALLS: CallSyntax = { delimiter: SQL_DELIMITER, isKeyword: (word) => KEYWORDS.has(word.toUpperCase()) };

export const dorisLanguage: HintLanguage = {
  marker: '/*+',
  skipsForeignText: true,
  read: (text, body) => callsIn(text, body, CALLS).map((call) => readCall(text, call)),
  readBracket: (text, bracket) => bracketHint(text, bracket, readBracket(text, bracket)),
  print,
  fromLog,
  quote: quoteName,
};

function readCall(text: string, call: Call): Hint {
  const read = KEYWORDS.get(call.keyword.toUpperCase());
  if (!read) return unknownHint(call);
  return call.closed ? read(text, call) : unclosedCall(call);
}

function unknownHint(call: Call): Hint {
  if (wishFor(call.keyword.toLowerCase())) {
    const message = `Doris reads ${call.keyword} only in brackets: JOIN [${call.keyword.toLowerCase()}] t`;
    return hintOf(call, { flaw: ignored('foreign-hint', message) });
  }
  const meant = nearest(call.keyword, KEYWORDS.keys());
  const fix = meant === undefined ? undefined : rewrite(call, rekeyed(call, meant), 'suggested');
  const message = `Doris has no hint called ${call.keyword}, and drops it without a trace`;
  return hintOf(call, { flaw: ignored(fix ? 'unknown-keyword' : 'foreign-hint', message, { fix }) });
}

function wishFor(word: string | undefined): MovementWish | undefined {
  return DORIS_WISHES.find((wish) => wish.word === word);
}

function rulesHint(negated: boolean): ReadCall {
  return (text, call) => {
    const rules = namesIn(text, call).map(({ name }) => name);
    return hintOf(call, { demand: { kind: 'rule', rules, negated } });
  };
}

function viewsHint(negated: boolean): ReadCall {
  return (text, call) => hintOf(call, { demand: { kind: 'materialized-view', views: namesIn(text, call), negated } });
}

/** Of `catalog.db.mv` the last two parts count: plans print no more. */
function namesIn(text: string, call: Call): ViewName[] {
  const tokens = argumentTokens(text, call);
  const nameOf = (token: Token): string => unquote(token.text).toLowerCase();
  return tokens.flatMap((token, index) => {
    if (!isIdentifier(token) || tokens[index + 1]?.key === '.') return [];
    const owner = tokens[index - 1]?.key === '.' ? tokens[index - 2] : undefined;
    return [{ name: nameOf(token), owner: owner && nameOf(owner) }];
  });
}

function readLeading(text: string, call: Call): Hint {
  const tokens = argumentTokens(text, call);
  if (tokens.some(({ key }, index) => key === '(' && tokens[index - 1]?.key !== 'skew' && !inSkew(tokens, index))) {
    const inside = text.slice(call.inside?.start, call.inside?.end).replaceAll('(', '{').replaceAll(')', '}');
    const fix = rewrite(call, `${call.keyword}(${inside})`, 'safe');
    return hintOf(call, { flaw: invalid('syntax-error', 'Doris groups with braces, not parentheses', { fix }) });
  }
  const tree = readJoinTree(treeItems(tokens));
  if (!tree) return hintOf(call, { flaw: invalid('syntax-error', 'the braces do not pair') });
  if (tree.names.length < 2) {
    return hintOf(call, { flaw: ignored('wrong-arguments', 'LEADING needs at least two relations') });
  }
  const methods = tokens.filter(({ text }) => wishFor(text)).length;
  const isStray = methods > tree.steps.filter(({ wish }) => wish).length;
  const stray = ignored('wrong-arguments', 'a method stands between two operands, once and without brackets');
  return hintOf(call, { demand: joinOrderOf(tree, true), names: tree.names, flaw: isStray ? stray : undefined });
}

function inSkew(tokens: readonly Token[], index: number): boolean {
  return tokens.findLast(({ key }, at) => at < index && (key === '[' || key === ']'))?.key === '[';
}

function treeItems(tokens: readonly Token[]): TreeItem[] {
  const items: TreeItem[] = [];
  let inBrackets = false;
  tokens.forEach((token, index) => {
    const wish = wishFor(token.text);
    if (token.key === '[' || token.key === ']') inBrackets = token.key === '[';
    else if (inBrackets) return;
    else if (token.key === '{' || token.key === '}') items.push(token.key === '{' ? 'open' : 'close');
    else if (wish) items.push(tokens[index + 1]?.key === '[' ? { ...wish, salted: true } : wish);
    else if (token.key !== ',') items.push({ ...token, text: unquote(token.text) });
  });
  return items;
}

function readBracket(text: string, bracket: BracketText): BracketReading {
  const [first, ...rest] = bracket.tokens;
  const wish = wishFor(first?.key);
  if (bracket.place === 'table') {
    return wish ? joinWordAfterTable(text, bracket) : { demand: { kind: 'invisible', what: 'a table hint' } };
  }
  if (bracket.place !== 'join') {
    return first?.key === 'skew'
      ? {
          demand:
            bracket.place === 'distinct' ? { kind: 'salted-distinct' } : { kind: 'invisible', what: 'a skew rewrite' },
        }
      : unknownWord(bracket, ['skew']);
  }
  const salted = wish?.word === 'shuffle' && rest[0]?.key === '[' && rest[1]?.key === 'skew';
  if (!wish || (rest.length > 0 && !salted)) return unknownWord(bracket, JOIN_WORDS);
  const demand = { kind: 'written-join', join: bracket.join, wish, pinsSides: false } as const;
  if (!salted) return { demand };
  const skew = skewOf(rest.slice(3));
  return skew
    ? { demand: { ...demand, wish: { ...wish, salted }, skew } }
    : { flaw: invalid('wrong-arguments', 'skew needs a column and its values: [shuffle[skew(t.c(1,2))]]') };
}

/** The Hint log has a notation of its own: `[shuffle_skew]_2`, `use_RULE`, `use_mv([t, mv])`. */
function fromLog(entry: string): string {
  return entry
    .replace(/^(?<bracket>\[\w+\])_\d+$/, '$<bracket>')
    .replaceAll('shuffle_skew', 'shuffle')
    .replace(/^(?<negation>no_)?use_(?<rule>\w+)$/i, '$<negation>use_cbo_rule($<rule>)');
}

function print(demand: Demand): string | undefined {
  if (demand.kind === 'written-join') return demand.wish && `[${demand.wish.word}]`;
  if (demand.kind !== 'join-order') return printSetVar(demand);
  const order = printJoinTree(demand.relations.map(quoteName), demand.steps, (left, right, { middle, to, wish }) =>
    [left, wish?.word, to - middle > 1 ? `{${right}}` : right].filter(Boolean).join(' '),
  );
  return `LEADING(${order})`;
}

function quoteName(name: string): string {
  return wishFor(name) ? `\`${name}\`` : backquoted(name);
}
