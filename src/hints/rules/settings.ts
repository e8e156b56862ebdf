import { assignmentsOf } from '../demands.js';
import { rewrite } from '../edits.js';
import { ignored, invalid } from '../hint.js';
import { settingsInForce } from '../session.js';
import { isOff, isOn, type SettingType } from '../settings.js';
import { nearest } from '../spelling.js';
import { eachHint, type Rule } from './rule.js';

const VALUES: Readonly<Record<SettingType, { readonly accepts: (value: string) => boolean; readonly wants: string }>> =
  {
    boolean: { accepts: (value) => isOn(value) || isOff(value), wants: 'on or off' },
    number: { accepts: (value) => value.trim() !== '' && !Number.isNaN(Number(value)), wants: 'a number' },
    memory: { accepts: (value) => /^\s*-?[\d.]+\s*(?:[kMGT]?B)?$/.test(value), wants: 'a size in B, kB, MB, GB or TB' },
  };

/** The list of settings varies by version, so a name that it lacks is only suspect where it nearly matches one. */
export function knownSettings(types: Readonly<Record<string, SettingType | 'other'>>): Rule {
  const known = new Map(Object.entries(types));
  return eachHint((hint) => {
    for (const { name, value } of assignmentsOf(hint.demand)) {
      const type = known.get(name);
      if (type && type !== 'other' && !VALUES[type].accepts(value)) {
        return invalid('bad-setting', `${name} takes ${VALUES[type].wants}`);
      }
      const meant = type ? undefined : nearest(name, known.keys());
      if (meant === undefined) continue;
      const at = hint.text.toLowerCase().indexOf(name);
      const fix = rewrite(hint, hint.text.slice(0, at) + meant + hint.text.slice(at + name.length), 'suggested');
      return invalid('bad-setting', `${name} looks like a misspelling of ${meant}`, { fix, force: 'possible' });
    }
    return undefined;
  });
}

export function enabledBy(setting: string): Rule {
  return eachHint((_, { session }) =>
    isOff(session.settings.get(setting))
      ? ignored('hints-disabled', `an earlier statement sets ${setting} to off`)
      : undefined,
  );
}

/** Applies `rule` where the session or a hint switches `setting` off. */
export function whileOff(setting: string, rule: Rule): Rule {
  return (hints, context) => (isOff(settingsInForce(hints, context.session).get(setting)) ? rule(hints, context) : []);
}
