import { compiles, type SettingSet } from '../../dialects/tuning.js';
import { addressesJoin, relationsNamedBy } from '../../hints/demands.js';
import { largestJoin } from '../../pin/settings.js';
import type { Join } from '../../plan/skeleton.js';
import { nodesOf } from '../../plan/walk.js';
import { type HintChoice, type Move, settingChoices, settingNameOf } from '../choices.js';
import type { SearchPosition } from './position.js';

/** With fewer relations, an optimizer tries every order in no time. */
const RELATIONS_WORTH_LIMITS = 4;
const SLOW_PLANNING = 0.2;

/** The optimizer's switches, alone and with one join excepted; and the candidate with less of its hints. */
export function switchMoves(position: SearchPosition): Move[] {
  const { tuning, choices } = position;
  const alone = tuning.switches
    .filter((settings) => mayMatter(settings, position))
    .map((settings, rank) => ({
      add: settingChoices(settings),
      promise: 1 / (1 + rank / 4),
    }));
  const fewer = [...choices.map((choice) => [choice]), choices].map((drop) => ({ add: [], drop, promise: 0.15 }));
  return [...alone, ...exceptingOneJoin(position), ...fewer];
}

/** To forbid what the plan does not have leaves it as it is, and only shortens the planning. */
function mayMatter(settings: SettingSet, { dialect, tuning, view, planningShare }: SearchPosition): boolean {
  if (settings === tuning.jit?.off) return compiles(view.plan, tuning);
  const nodes = nodesOf(view.plan.root);
  return Object.entries(settings).some(([name, value]) => {
    const mark = dialect.settingMarks.find((one) => one.name === name && one.when(value));
    return !mark || (mark.methods && planningShare > SLOW_PLANNING) || nodes.some((node) => mark.offends(node, view));
  });
}

/** A method is often right for the first join, whose inputs are estimated best, and wrong for all above it. */
function exceptingOneJoin({ dialect, tuning, runs }: SearchPosition): Move[] {
  const tried = new Set(tuning.switches.flatMap(Object.keys));
  const switchFor = ({ node }: Join): string | undefined =>
    dialect.settingMarks.find(({ name, methods }) => tried.has(name) && methods?.includes(node.method))?.name;
  return runs.flatMap(({ relations, steps, block }) =>
    steps.flatMap(({ from, middle, to, join }): Move | [] => {
      const name = steps.length > 1 && switchFor(join);
      if (!name) return [];
      const { method } = join.node;
      const excepted: HintChoice = {
        demand: { kind: 'join-method', method, negated: false, relations: relations.slice(from, to) },
        inner: relations.slice(middle, to),
        block,
      };
      return { add: [...settingChoices({ [name]: 'off' }), excepted], promise: 1 / (to - from) };
    }),
  );
}

/** Collapse and GEQO limits, which pay where planning is slow or has not seen the best order. */
export function searchLimitMoves(position: SearchPosition): Move[] {
  const { tuning, choices, view } = position;
  if (view.skeleton.leaves.length < RELATIONS_WORTH_LIMITS) return [];
  const drop = [...searchLimitsAmong(position), ...choices.filter(({ demand }) => addressesJoin(demand))];
  return tuning.searchLimits.map((settings, rank) => ({
    add: settingChoices(settings),
    drop,
    promise: 1 / (1 + rank / 10),
  }));
}

/** Short planning also makes every later move cheaper to try. Under such a limit, nothing else changes the order. */
export function searchLimitClaim(position: SearchPosition): number {
  return 0.2 + 25 * position.planningShare ** 2 + (searchLimitsAmong(position).length > 0 ? 1.5 : 0);
}

/** The move with the settings that its hints on joins need, and without those that would defeat them. */
export function withJoinSettings(move: Move, position: SearchPosition): Move {
  const { dialect, view, runs } = position;
  const named = move.add.flatMap(({ demand }) => relationsNamedBy(demand));
  const level = runs.find(({ relations }) => relations.some((name) => named.includes(name)));
  const needed = dialect.settingsToPin?.(view, largestJoin([level?.relations ?? []], view)).assignments ?? [];
  const settings = settingChoices(Object.fromEntries(needed.map(({ name, value }) => [name, value])));
  return { ...move, add: [...move.add, ...settings], drop: [...(move.drop ?? []), ...searchLimitsAmong(position)] };
}

function searchLimitsAmong({ dialect, tuning, choices, view, runs }: SearchPosition): HintChoice[] {
  const largest = largestJoin(
    runs.map(({ relations }) => relations),
    view,
  );
  const names = new Set<string | undefined>([
    ...tuning.searchLimits.flatMap(Object.keys),
    ...(dialect.settingsToPin?.(view, largest).assignments.map(({ name }) => name) ?? []),
  ]);
  return choices.filter((choice) => names.has(settingNameOf(choice)));
}
