import { isDbtCall } from '../../sql/dbt.js';
import { DIRECTIVE, type Token } from '../../sql/lexer.js';
import type { CauseCode } from '../causes.js';
import { type Hint, ignored, type Objection } from '../hint.js';
import type { RuleContext } from './rule.js';

/** Faults that rest on two hints being sent together. */
const BETWEEN_HINTS: readonly CauseCode[] = [
  'second-comment',
  'overridden',
  'incompatible-joins',
  'conflicting-views',
  'statement-rejected',
];

/** Faults that rest on all of the text being sent. */
const OF_WHOLE_TEXT: readonly CauseCode[] = ['missing-names', 'ambiguous-name', 'collapse-limit', 'illegal-order'];

/** Faults that rest on the text having no further relations or conditions. */
const OF_NOTHING_MORE: readonly CauseCode[] = ['unknown-name', 'name-out-of-scope', 'unsupported-join', 'no-equality'];

/** After these, a template is a value or a condition. */
const BEFORE_VALUE =
  /^(?:[=<>!]+|[-+*/(]|\|\||where|and|or|not|on|in|like|between|limit|offset|by|select|when|then|else)$/;

/** Turns an objection that a template may void into a doubt. */
export function templateDoubts(hints: readonly Hint[], context: RuleContext): (objection: Objection) => Objection {
  const open = openQuestions(hints, context);
  return (objection) =>
    open.includes(objection.cause.code)
      ? ignored('templated', `unless a template changes it, ${objection.cause.message}`, { force: 'possible' })
      : objection;
}

function openQuestions(hints: readonly Hint[], { sql, statement, planRelations }: RuleContext): CauseCode[] {
  if (!statement?.templated) return [];
  const text = sql.slice(statement.start, statement.end);
  const addsClauses = statement.tokens.some(isClause) || /\{%-?\s*include\b/.test(text);
  return [
    ...(DIRECTIVE.test(sql.slice(hints[0]?.start, hints.at(-1)?.end)) ? BETWEEN_HINTS : []),
    ...(DIRECTIVE.test(text) ? OF_WHOLE_TEXT : []),
    // A plan that prints aliases shows what the template made.
    ...(addsClauses && !planRelations ? OF_NOTHING_MORE : []),
  ];
}

/** The statement may be sent with other relations than it shows. */
export function mayHaveOtherRelations({ sql, statement }: RuleContext): boolean {
  if (!statement?.templated) return false;
  return statement.tokens.some(isClause) || DIRECTIVE.test(sql.slice(statement.start, statement.end));
}

function isClause(token: Token, index: number, tokens: readonly Token[]): boolean {
  return token.type === 'template' && !isDbtCall(token) && !BEFORE_VALUE.test(tokens[index - 1]?.key ?? '');
}
