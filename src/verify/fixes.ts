import type { Dialect } from '../dialects/index.js';
import { fixOf, inserting, rewrite } from '../hints/edits.js';
import { readLooseHints } from '../hints/find.js';
import type { Hint, Objection } from '../hints/hint.js';
import { applyRules, type RuleContext } from '../hints/rules/rule.js';
import type { Fix } from '../hints/types.js';
import { nextStepAfter } from './next-steps.js';
import type { Ruling } from './verdict.js';

/** Each added hint is checked with all the others, so only this many are offered for one statement. */
const MOST_TRIED = 20;

/** Gives each ruling on `hints` a fix that can work, or else the next thing to try. */
export function withFixes(
  rulings: readonly Ruling[],
  hints: readonly Hint[],
  dialect: Dialect,
  context: RuleContext,
): Ruling[] {
  const added: Hint[] = [];
  let tried = 0;
  const objectionsWith = (more: readonly Hint[]): Objection[] =>
    [...applyRules(dialect.rules, [...hints, ...added, ...more], context).values()].flat();

  /** The rules find nothing new against it, the hints as written, or those that earlier fixes add. */
  function accepts(text: string, { block }: Hint, { cause }: Ruling): boolean {
    if (tried++ >= MOST_TRIED) return false;
    const more = readLooseHints(text, dialect.language).map((hint) => ({ ...hint, block }));
    const isNew = (objection: Objection): boolean => objection.cause.code !== cause?.code;
    if (objectionsWith(more).filter(isNew).length > objectionsWith([]).filter(isNew).length) return false;
    added.push(...more);
    return true;
  }

  function fixFor(ruling: Ruling, hint: Hint): Fix | undefined {
    const { remedy, fix } = ruling;
    const text = remedy && (dialect.advice?.print(remedy.demand) ?? dialect.language.print(remedy.demand));
    if (text === undefined) return fix;
    if (remedy?.how === 'replace') return fix ?? rewrite(hint, text, 'suggested');
    if (!accepts(text, hint, ruling)) return undefined;
    const edits = [...(fix?.edits ?? []), inserting(hint.start, `${text} `)];
    return fixOf(`${fix?.text ?? 'add'} ${text}`, edits, 'suggested');
  }

  return rulings.map((ruling, index) => {
    const { cause } = ruling;
    const fix = fixFor(ruling, hints[index] as Hint);
    const next = cause && !fix && (cause.next ?? nextStepAfter(ruling, dialect));
    return { ...ruling, fix, cause: next ? { ...cause, next } : cause };
  });
}
