import type { Advice } from '../hints/advice.js';
import { ignored } from '../hints/hint.js';
import { allOrNothing, readAdvice } from '../hints/languages/advice.js';
import { printAdvice } from '../hints/languages/advice-tags.js';
import { eachHint } from '../hints/rules/rule.js';
import { isAtLeast, type Variant } from './dialect.js';

export const ADVICE_SETTING = 'pg_plan_advice.advice';

const tooOld = eachHint(() => ignored('needs-newer-version', 'plan advice needs PostgreSQL 19 or later'));

export function planAdvice(variant: Variant): Advice {
  return {
    setting: ADVICE_SETTING,
    read: readAdvice,
    print: printAdvice,
    rules: [allOrNothing, ...(isAtLeast(variant, 19) === false ? [tooOld] : [])],
    checklist: [
      "Load the module, with LOAD 'pg_plan_advice' or in shared_preload_libraries: without it the SET succeeds and does nothing.",
      'Set pg_plan_advice.advice in the session that runs EXPLAIN.',
      'Look for "Supplied Plan Advice" at the end of the plan: the server prints it when it has read the advice.',
    ],
  };
}
