import { groupBy } from '../collections.js';
import { HintcheckError, reading } from '../errors.js';
import type { CauseCode } from '../hints/causes.js';
import { type Hint, ignored, isFatal, type Objection } from '../hints/hint.js';
import { isAdvice } from '../hints/languages/advice-tags.js';
import { applyRules } from '../hints/rules/rule.js';
import { NEW_SESSION } from '../hints/session.js';
import type { LogEntry } from '../input/types.js';
import { adviceLiteral, adviceOf, requestsIn } from '../load/advice.js';
import { unquote } from '../sql/lexer.js';
import type { HintSources, ReadHint } from './read-hints.js';

/** What the words of the server's feedback say about advice that the plan does not meet, the most telling first. */
const FEEDBACK: readonly (readonly [word: string, message: string])[] = [
  ['not matched', 'the planner never came across what it names'],
  ['partially matched', 'the planner came across only some of its relations, or never all together'],
  ['inapplicable', 'it cannot apply to what it names, as with an index that does not exist'],
  ['failed', 'the planner found no plan that complies'],
];

const PLAN_DIFFERS: readonly CauseCode[] = [
  'engine-unused',
  'other-scan',
  'other-index',
  'other-method',
  'other-order',
  'other-parallelism',
  'sides-swapped',
  'join-not-formed',
];

/** Takes the advice from the caller, or else from a SET ahead of the statement, or else from the server's feedback. */
export function adviceHints({ dialect, explained, log, advice: given }: HintSources): ReadHint[] {
  if ((given ?? dialect.advice) === undefined) return [];
  const advice = adviceOf(dialect);
  const feedback = log.entries
    .filter(({ source }) => source === 'plan-advice')
    .flatMap((entry) => requestsIn(entry.text, advice).map((hint) => ({ hint, entry })));
  const literal = explained && adviceLiteral(explained, dialect);
  const text = given ?? (literal && unquote(literal.text));
  if (text === undefined && feedback.length === 0) return [];
  const hints = text === undefined ? feedback.map(({ hint }) => hint) : reading('hint', () => requestsIn(text, advice));
  if (given !== undefined && hints.length === 0) throw new HintcheckError('no-hints', 'the advice is empty');

  const identityOf = ({ demand, text }: Hint): string => (demand && advice.print(demand)) ?? text;
  const entries = groupBy(feedback, ({ hint }) => identityOf(hint));
  const objections = applyRules(advice.rules, hints, { sql: '', session: NEW_SESSION, language: dialect.language });
  return hints.map((hint) => {
    const own = log.adviceOff ? [ignored('hints-disabled', log.adviceOff)] : (objections.get(hint) ?? []);
    if (own.some(isFatal) || feedback.length === 0) return { hint, objections: own };
    const logged = entries.get(identityOf(hint))?.[0].entry;
    if (logged?.status !== 'used' || !isAdvice(hint.demand)) return { hint, logged, objections: [complaintOf(logged)] };
    return { hint: { ...hint, demand: { ...hint.demand, confirmed: true } }, logged, objections: own };
  });
}

function complaintOf(entry: LogEntry | undefined): Objection {
  if (!entry) {
    return ignored('engine-unused', 'the server was given other advice: its "Supplied Plan Advice" lacks this');
  }
  const words = entry.message?.split(', ') ?? [];
  const says = `the server says "${entry.message ?? ''}"`;
  if (words.includes('conflicting')) {
    return ignored('overridden', `${says}: other advice asks for something else`, {
      force: 'risk',
      explains: PLAN_DIFFERS,
    });
  }
  const meaning = FEEDBACK.find(([word]) => words.includes(word))?.[1] ?? 'the plan does not comply';
  return ignored('engine-unused', `${says}: ${meaning}`, { force: 'risk', explains: ['engine-unused'] });
}
