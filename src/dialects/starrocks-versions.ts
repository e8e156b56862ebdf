import { variablesSetBy } from '../hints/demands.js';
import { type Force, type Hint, ignored, invalid } from '../hints/hint.js';
import { skewColumnOnOuterSide } from '../hints/rules/join-types.js';
import { onlyIf, type Rule } from '../hints/rules/rule.js';
import { against, needsVersion } from '../hints/rules/statement-kind.js';
import { isOlderThan, type Variant } from './dialect.js';

// What older releases of StarRocks lack.

const userVariables = needsVersion('3.2.4', 'user variables in hints', (demand) => variablesSetBy(demand).length > 0);

const onlyMainSelect = against(
  (_, { comment }) => comment?.block !== undefined && !isMainSelect(comment.block),
  ignored('needs-newer-version', 'before 3.2, only the outermost SELECT of a query reads a hint comment', {
    force: 'likely',
  }),
);

function isMainSelect({ keyword, query }: NonNullable<Hint['block']>): boolean {
  return keyword.key === 'select' && query.role === 'main';
}

/** These came in 2026, with a release that is not known. */
const newBrackets = against(
  (_, { keyword, bracket }) =>
    keyword === '_CACHE_STATS_' || (bracket?.place === 'window' && /^(?:skew|merge_sort)$/i.test(keyword)),
  invalid('needs-newer-version', 'StarRocks 3 does not have this word'),
);

export function versionRules(variant: Variant): Rule[] {
  const isOld = isOlderThan(variant, 3.2);
  return [
    ...(isOld ? [userVariables, onlyMainSelect] : []),
    ...(isOld === undefined ? [onlyIf('on StarRocks 3.1 or older', userVariables, 'risk')] : []),
    ...(isOlderThan(variant, 4) ? [newBrackets] : []),
  ];
}

const skewColumnOnLeft = skewColumnOnOuterSide(invalid);

const signedValues = against(
  (demand) => demand.kind === 'written-join' && demand.skew?.hasSignedValue === true,
  invalid('syntax-error', 'a skew hint takes no value with a sign', { next: "quote the value: '-7'" }),
);

/** Patch releases of 3.5 and 4.0 take more than those of December 2025 did. */
export function skewRules(variant: Variant): Rule[] {
  const isOld = isOlderThan(variant, 3.5);
  if (isOld) return [skewColumnOnLeft, signedValues];
  const until = (rule: Rule, force: Force): Rule => onlyIf('on builds up to December 2025', rule, force);
  const rules = [until(skewColumnOnLeft, isOld === undefined ? 'likely' : 'risk'), until(signedValues, 'risk')];
  // Names are resolved only against a plan, and a build that refuses the hint prints none.
  return rules.map((rule) => (hints, context) => (context.resolved ? [] : rule(hints, context)));
}
