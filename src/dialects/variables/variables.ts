import { lazy } from '../../collections.js';
import type { SettingType, Variables } from '../../hints/settings.js';

/** Each list has names between blanks. It is split on first use, since most statements set no variable. */
export function variablesOf(engine: string, lists: Readonly<Partial<Record<SettingType, string>>>): Variables {
  const entries = Object.entries(lists) as [SettingType, string][];
  const typed = ([type, list]: [SettingType, string]): [string, SettingType][] =>
    Array.from(list.matchAll(/\S+/g), ([name]) => [name, type]);
  return { engine, types: lazy(() => new Map(entries.flatMap(typed))) };
}
