import { present, sole } from '../collections.js';
import type { Dialect } from '../dialects/index.js';
import { applyEdits, fixOf, inserting, rewrite } from '../hints/edits.js';
import { readLooseHints } from '../hints/find.js';
import type { Hint } from '../hints/hint.js';
import { applyRules, type RuleContext } from '../hints/rules/rule.js';
import type { Cause, Fix } from '../hints/types.js';
import { kindOf } from '../judge/kinds/index.js';
import type { JudgeContext, Remedy } from '../judge/outcome.js';
import { nextStepAfter } from './next-steps.js';
import type { Ruling } from './verdict.js';

/** A fix is tried with all the other hints, so only this many are tried for one statement. */
const MOST_TRIED = 20;

interface FixContext {
  readonly rules: RuleContext;
  readonly judging: JudgeContext;
}

/** Gives each ruling on `hints` a fix that can work, or else the next thing to try. */
export function withFixes(rulings: readonly Ruling[], hints: readonly Hint[], context: FixContext): Ruling[] {
  const { dialect } = context.judging;
  const accepts = addedHintsTest(hints, dialect, context.rules);
  let tried = 0;
  return rulings.map((ruling, index) => {
    if (!ruling.cause) return ruling;
    const hint = hints[index] as Hint;
    const draft = ruling.remedy?.how === 'replace' ? replacement(ruling.remedy, hint, dialect) : ruling.fix;
    const isTried = (draft || ruling.remedy) && tried++ < MOST_TRIED;
    const { fix, next } = isTried
      ? completed({ ...ruling, fix: draft }, hint, context.judging, accepts)
      : { fix: draft };
    const step = fix ? undefined : (next ?? ruling.cause.next ?? nextStepAfter(ruling, dialect));
    return { ...ruling, fix, cause: present({ ...ruling.cause, next: step }) as Cause };
  });
}

function replacement({ demand }: Remedy, hint: Hint, { advice, language }: Dialect): Fix | undefined {
  const text = advice?.print(demand) ?? language.print(demand);
  return text === undefined ? undefined : rewrite(hint, text, 'suggested');
}

/** Judges the hint as the fix leaves it. It may need another hint beside it, or fail all the same. */
function completed(
  { fix, remedy, cause }: Ruling,
  hint: Hint,
  judging: JudgeContext,
  accepts: AddedHintsTest,
): { readonly fix?: Fix; readonly next?: string } {
  const { dialect } = judging;
  // With other limits the planner searches afresh, so the joins of the plan at hand are not to be counted on.
  const changesSearch = cause?.code === 'collapse-limit';
  const fixed = fix && (changesSearch ? hint : rewritten(hint, fix, dialect));
  let needed = fix ? undefined : remedy;
  if (fixed?.demand) {
    const [kind, context] = [kindOf(fixed.demand), { ...judging, block: hint.block }];
    const outcome = kind.judge(fixed.demand, context);
    if (outcome.status === 'fails' && outcome.isHopeless) {
      return { next: `${fix?.text} is not enough: ${outcome.cause.message}` };
    }
    if (changesSearch) needed = kind.companion?.(fixed.demand, context);
    else if (outcome.status === 'fails') needed = outcome.remedy;
  }
  const text = needed?.how === 'add' ? dialect.language.print(needed.demand) : undefined;
  if (text === undefined || !accepts(text, hint, fixed, cause?.code)) return { fix };
  const edits = [inserting(hint.start, `${text} `), ...(fix?.edits ?? [])];
  return { fix: fixOf(`${fix?.text ?? 'add'} ${text}`, edits, 'suggested') };
}

/** The hint after a fix that edits nothing else. */
function rewritten(hint: Hint, { edits }: Fix, { language }: Dialect): Hint | undefined {
  if (hint.bracket || edits.some(({ start, end }) => start < hint.start || end > hint.end)) return undefined;
  const own = edits.map(({ start, end, text }) => ({ start: start - hint.start, end: end - hint.start, text }));
  return sole(readLooseHints(applyEdits(hint.text, own), language));
}

type AddedHintsTest = (text: string, beside: Hint, fixed: Hint | undefined, lifted: string | undefined) => boolean;

/** The rules must find nothing new against an added hint, the hints as written, or those that earlier fixes add. */
function addedHintsTest(written: readonly Hint[], { language, rules }: Dialect, context: RuleContext): AddedHintsTest {
  let standing = written;
  return (text, beside, fixed, lifted) => {
    const objectionsTo = (hints: readonly Hint[]): number =>
      [...applyRules(rules, hints, context).values()].flat().filter(({ cause }) => cause.code !== lifted).length;
    const { block } = beside;
    const before = standing.map((hint) => (hint === beside && fixed ? { ...fixed, block } : hint));
    const after = [...before, ...readLooseHints(text, language).map((hint) => ({ ...hint, block }))];
    if (objectionsTo(after) > objectionsTo(before)) return false;
    standing = after;
    return true;
  };
}
