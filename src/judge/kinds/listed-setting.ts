// A query profile lists the variables that the query ran with, so it shows settings that leave no mark in a plan.
import type { Assignment } from '../../hints/demands.js';
import { isOff, isOn } from '../../hints/settings.js';
import { fails, holds, type JudgeContext, type Outcome, unknown } from '../outcome.js';

const NUMBER = /^-?\d+(?:\.\d+)?$/;

/** Undefined where the plan lists no variables. */
export function listedSetting({ name, value }: Assignment, { view, unhinted }: JudgeContext): Outcome | undefined {
  if (!view.plan.settings) return undefined;
  const { values, afterHints } = view.plan.settings;
  const listed = Object.hasOwn(values, name) ? values[name] : undefined;
  if (listed === undefined) {
    // If the hinted run lists the variable, the run without the hint had another value.
    if (view === unhinted)
      return fails('setting-not-reflected', `${name} has its default`, { shows: `the default ${name}` });
    return unknown(
      'not-in-this-form',
      `the profile does not list ${name} as changed: either that is its default, or the hint did not set it`,
    );
  }
  const isSame = areSame(listed, value);
  if (isSame) return holds(`ran with this ${name}`, []);
  const message = `the profile lists another value for ${name}`;
  return isSame === false && (afterHints || view === unhinted)
    ? fails('setting-not-reflected', message, { shows: `another ${name}` })
    : unknown('not-in-this-form', `${message}, which may be the same in other units or date from before the hint`);
}

/** Undefined where the engine may have rewritten the value, as it does `8G` or a list of modes. */
function areSame(listed: string, asked: string): boolean | undefined {
  if (listed.toLowerCase() === asked.toLowerCase()) return true;
  if (NUMBER.test(listed) && NUMBER.test(asked)) return Number(listed) === Number(asked);
  const isSwitch = /^(?:true|false)$/.test(listed) && (isOn(asked) || isOff(asked));
  return isSwitch ? isOn(listed) === isOn(asked) : undefined;
}
