import { memoize } from '../collections.js';
import { dialectFor } from '../dialects/index.js';
import type { ServerProfile, WireName } from '../dialects/server.js';
import { HintcheckError } from '../errors.js';
import { isOn } from '../hints/settings.js';
import { DIALECT_NAMES, type DialectName } from '../plan/types.js';
import { listed } from '../words.js';
import type { Connection } from './connection.js';

export interface Identity {
  readonly dialect: DialectName;
  readonly engineVersion?: string;
}

/** Why a connection would pass over hints, or over plan advice. */
export interface Switches {
  readonly hintsOff?: string;
  readonly adviceOff?: string;
}

/** Asks the server which engine it is. One that does not say, as behind a proxy, is taken to be the `expected`. */
export async function identify(connection: Connection, wire: WireName, expected?: DialectName): Promise<Identity> {
  const ask = memoize((question: string) => connection.ask(question));
  // An engine that is built on another also gives the other's answers.
  const candidates = DIALECT_NAMES.map((name) => dialectFor(name))
    .filter(({ server }) => server.wire === wire)
    .toSorted((one, other) => Number(one.printsUnmarkedPlans ?? false) - Number(other.printsUnmarkedPlans ?? false));
  for (const { name, label, server } of candidates) {
    const match = await lastMatch(server, ask);
    if (!match) continue;
    if (expected && expected !== name)
      throw new HintcheckError('engine-mismatch', `the server is ${label}, but the dialect is ${expected}`);
    return { dialect: name, engineVersion: match.groups?.version };
  }
  if (expected) return { dialect: expected };
  const labels = listed(
    candidates.map(({ label }) => label),
    'or',
  );
  throw new HintcheckError(
    'ambiguous-dialect',
    `the server does not say that it is ${labels}; if it is, pass --dialect`,
  );
}

async function lastMatch(
  { probes }: ServerProfile,
  ask: (question: string) => Promise<string | undefined>,
): Promise<RegExpExecArray | null> {
  let match: RegExpExecArray | null = null;
  for (const probe of probes) {
    const answer = await ask(probe.ask);
    match = answer === undefined ? null : probe.answer.exec(answer);
    if (!match) break;
  }
  return match;
}

/** Only looks: switching hints on here would pass hints that production ignores. */
export async function switchesOf(connection: Connection, { hintSwitch, advice }: ServerProfile): Promise<Switches> {
  const adviceOff = advice && (await connection.ask(advice.ask)) === undefined ? advice.absent : undefined;
  const setting = hintSwitch && (await connection.ask(hintSwitch.ask));
  if (!hintSwitch || isOn(setting)) return { adviceOff };
  return { adviceOff, hintsOff: setting === undefined ? hintSwitch.absent : hintSwitch.off };
}
