import { enforceLimit } from '../../limits.js';
import type { Span } from '../../sql/lexer.js';
import { rewrite } from '../edits.js';
import { type Hint, ignored, invalid, type Objection } from '../hint.js';
import type { Rule } from '../rules/rule.js';
import { nearest } from '../spelling.js';
import { type AdviceToken, ArgumentReader, Malformed } from './advice-arguments.js';
import { TAGS } from './advice-tags.js';

/** A comment or a quote that never closes is one mark with the rest of the text. */
const TOKEN =
  /(?<comment>\/\*[\s\S]*?\*\/)|(?<word>[A-Za-z_\u0080-\uffff][\w$\u0080-\uffff]*)|(?<quoted>(?:"[^"]*")+)|(?<number>\d+(?:_\d+)*)|(?:\/\*|")[\s\S]*|[^ \t\n\r\f\v]/g;
const TOKEN_TYPES = ['word', 'quoted', 'number'] as const;

/** `TAG(arguments)`, or whatever stands where one should. */
type AdviceItem = [AdviceToken, ...AdviceToken[]];

/** pg_plan_advice's language. A list asks the same of each name in it, so each becomes a hint of its own. */
export function readAdvice(text: string, body: Span): Hint[] {
  return itemsOf(tokensIn(text, body)).flatMap((item) => hintsOf(text, item));
}

function tokensIn(text: string, body: Span): AdviceToken[] {
  const tokens: AdviceToken[] = [];
  for (const { 0: word, index, groups = {} } of text.slice(body.start, body.end).matchAll(TOKEN)) {
    if (groups.comment) continue;
    const start = body.start + index;
    const type = TOKEN_TYPES.find((one) => groups[one]) ?? 'mark';
    enforceLimit('tokens', tokens.push({ text: word, type, start, end: start + word.length }));
  }
  return tokens;
}

function itemsOf(tokens: readonly AdviceToken[]): AdviceItem[] {
  const items: AdviceItem[] = [];
  let depth = 0;
  for (const [index, token] of tokens.entries()) {
    const item = items.at(-1);
    // Stray text stays with the item before it, which the next tag ends.
    const opensItem = depth <= 0 && token.type === 'word' && tokens[index + 1]?.text === '(';
    if (item && !opensItem) item.push(token);
    else enforceLimit('items', items.push([token]));
    depth = (opensItem ? 0 : depth) + nesting(token);
  }
  return items;
}

function nesting({ text }: AdviceToken): number {
  return Number(text === '(') - Number(text === ')');
}

function hintsOf(source: string, item: AdviceItem): Hint[] {
  const [{ text: keyword, start }] = item;
  const end = item.at(-1)?.end ?? start;
  const whole: Hint = { text: source.slice(start, end), start, end, keyword, names: [] };
  const tag = TAGS.get(keyword.toUpperCase());
  if (!tag) return [{ ...whole, flaw: unknownTag(whole) }];
  try {
    const requests = new ArgumentReader(argumentsOf(item)).requests(tag);
    if (requests.length === 0) return [{ ...whole, flaw: NO_NAMES }];
    return requests.map(({ demand, start: from, end: to }) => ({
      ...whole,
      ...(requests.length > 1 && { text: `${keyword}(${source.slice(from, to)})` }),
      ...(demand.operands[0]?.length ? { demand } : { flaw: NO_NAMES }),
    }));
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    return [{ ...whole, flaw: withCommas(whole, item) ?? invalid('syntax-error', error.message) }];
  }
}

const NO_NAMES = ignored('wrong-arguments', 'it names no relation, so it asks for nothing');

function argumentsOf([keyword, ...rest]: AdviceItem): AdviceToken[] {
  if (rest[0]?.text !== '(') throw new Malformed(`${keyword.text} needs its names in parentheses`);
  let depth = 0;
  const close = rest.findIndex((token) => {
    depth += nesting(token);
    return depth === 0;
  });
  if (close < 0) throw new Malformed('a parenthesis, quote or comment is never closed');
  const stray = rest[close + 1];
  if (stray) throw new Malformed(`a tag is due where "${stray.text}" stands`);
  return rest.slice(1, close);
}

function unknownTag(hint: Hint): Objection {
  const { keyword, text } = hint;
  const prefix = keyword.toUpperCase().replaceAll('_', '');
  const meant =
    nearest(keyword, TAGS.keys()) ?? [...TAGS.keys()].find((tag) => tag.replaceAll('_', '') === `${prefix}PLAIN`);
  const fix = meant === undefined ? undefined : rewrite(hint, meant + text.slice(keyword.length), 'suggested');
  return invalid('unknown-keyword', `plan advice has no tag "${keyword}"`, { fix });
}

function withCommas(hint: Hint, item: AdviceItem): Objection | undefined {
  const commas = new Set(item.filter(({ text }) => text === ',').map(({ start }) => start - hint.start));
  if (commas.size === 0) return undefined;
  const text = hint.text.replace(/, ?/g, (comma, at: number) => (commas.has(at) ? ' ' : comma)).trimEnd();
  return invalid('syntax-error', 'plan advice takes no commas', { fix: rewrite(hint, text, 'safe') });
}

/** The server refuses to set advice that it cannot parse, so one error loses all of it. */
export const allOrNothing: Rule = function* (hints) {
  const broken = hints.find(({ flaw }) => flaw?.verdict === 'invalid');
  const lost = broken && ignored('statement-rejected', `the server refuses all the advice because of ${broken.text}`);
  for (const hint of hints) {
    const objection = hint.flaw ?? lost;
    if (objection) yield [hint, objection];
  }
};
