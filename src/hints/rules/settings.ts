import { type Assignment, assignmentsOf } from '../demands.js';
import { type Hint, ignored, invalid, isFatal, type Objection } from '../hint.js';
import { settingsInForce } from '../session.js';
import { isOff, isOn, type SettingType, type Variables } from '../settings.js';
import { nearest, respelled } from '../spelling.js';
import { eachHint, type Rule } from './rule.js';

interface ValueRule {
  accepts(value: string): boolean;
  readonly wants: string;
}

const VALUES: Readonly<Record<SettingType, ValueRule>> = {
  boolean: { accepts: (value) => isOn(value) || isOff(value), wants: 'on or off' },
  switch: { accepts: (value) => /^(?:on|off|true|false|1|0)$/i.test(value), wants: 'on, off, true, false, 1 or 0' },
  integer: { accepts: (value) => /^[+-]?\d+$/.test(value), wants: 'a whole number' },
  number: { accepts: (value) => value.trim() !== '' && !Number.isNaN(Number(value)), wants: 'a number' },
  memory: { accepts: (value) => /^\s*-?[\d.]+\s*(?:[kMGT]?B)?$/.test(value), wants: 'a size in B, kB, MB, GB or TB' },
  other: { accepts: () => true, wants: 'any value' },
};

/** Doris shows an experimental variable with this prefix, and takes it with or without. */
const EXPERIMENTAL = /^experimental_/;

/** For a list that is not whole, so that a name which it lacks is only suspect where it nearly matches one. */
export function knownSettings(types: Readonly<Record<string, SettingType>>): Rule {
  const known = new Map(Object.entries(types));
  return eachAssignment((assignment, hint) => {
    const type = known.get(assignment.name);
    return type ? wrongValue(assignment, type) : misspelling(assignment.name, hint, known.keys());
  });
}

/** The engine refuses a variable that it lacks, but a release that is newer than the list may have more. */
export function knownVariables(own: Variables, sibling: Variables): Rule {
  return eachAssignment((assignment, hint) => {
    const { name } = assignment;
    const type = own.types().get(name) ?? own.types().get(name.replace(EXPERIMENTAL, ''));
    if (type) return wrongValue(assignment, type);
    const next = `run SHOW VARIABLES LIKE '${name}'`;
    if (sibling.types().has(name)) {
      const message = `${name} is a variable of ${sibling.engine}, and ${own.engine} refuses one that it lacks`;
      return invalid('bad-setting', message, { force: 'likely', next });
    }
    const message = `hintcheck knows no ${own.engine} variable called ${name}, and the engine refuses one that it lacks`;
    return misspelling(name, hint, own.types().keys()) ?? invalid('bad-setting', message, { force: 'possible', next });
  });
}

function eachAssignment(check: (assignment: Assignment, hint: Hint) => Objection | undefined): Rule {
  return eachHint((hint) => {
    const objections = assignmentsOf(hint.demand).flatMap((assignment) => check(assignment, hint) ?? []);
    return objections.find(isFatal) ?? objections[0];
  });
}

function wrongValue({ name, value }: Assignment, type: SettingType): Objection | undefined {
  return VALUES[type].accepts(value) ? undefined : invalid('bad-setting', `${name} takes ${VALUES[type].wants}`);
}

function misspelling(name: string, hint: Hint, known: Iterable<string>): Objection | undefined {
  const meant = nearest(name, known);
  if (meant === undefined) return undefined;
  const fix = respelled(hint, name, meant);
  return invalid('bad-setting', `${name} looks like a misspelling of ${meant}`, { fix, force: 'possible' });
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
