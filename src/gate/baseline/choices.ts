import * as v from 'valibot';
import {
  type Choices,
  type Decision,
  type DecisionKind,
  distinctChoices,
  type JoinOrder,
} from '../../plan/decisions.js';
import { DISTRIBUTIONS, JOIN_METHODS, MOVEMENTS, OPTIMIZERS, SCAN_METHODS } from '../../plan/types.js';

/** A list joins its members from the left: `[a, b, [c, d]]` is `((a b) (c d))`. */
const joinOrder: v.GenericSchema<unknown, JoinOrder> = v.union([
  v.string(),
  v.pipe(
    v.array(v.lazy(() => joinOrder)),
    v.minLength(2),
    v.transform((members) => members.reduce((outer, inner): JoinOrder => [outer, inner])),
  ),
]);

function asList(order: unknown): unknown {
  const members = [];
  let outer = order;
  for (; Array.isArray(outer); outer = outer[0]) members.push(asList(outer[1]));
  return members.length === 0 ? outer : [outer, ...members.reverse()];
}

const CHOICE_SCHEMAS: { readonly [K in DecisionKind]: v.GenericSchema<unknown, Choices[K]> } = {
  optimizer: v.picklist(OPTIMIZERS),
  'join-order': joinOrder,
  'build-side': v.string(),
  'join-method': v.picklist(JOIN_METHODS),
  movement: v.union([
    v.strictObject({ distributions: v.array(v.picklist(DISTRIBUTIONS)) }),
    v.strictObject({ moves: v.array(v.picklist(MOVEMENTS)) }),
  ]),
  scan: v.strictObject({
    method: v.picklist([...SCAN_METHODS, 'cte', 'none']),
    indexes: v.optional(v.array(v.string())),
  }),
  pruning: v.strictObject({ read: v.number(), total: v.optional(v.number()) }),
  'runtime-filter': v.boolean(),
  memoize: v.literal(true),
  parallel: v.union([v.number(), v.literal('unknown')]),
  aggregation: v.array(v.union([v.number(), v.picklist(['partial', 'final'])])),
  'aggregation-method': v.picklist(['hashed', 'sorted', 'mixed']),
};

/** A decision's choices as a baseline has them: the one choice, or `{each: […]}` for several. */
export function storedChoices(kind: DecisionKind, choices: readonly unknown[]): unknown {
  const each = kind === 'join-order' ? choices.map(asList) : choices;
  return each.length === 1 ? each[0] : { each };
}

/** Reads those back. */
export function choicesSchema(kind: DecisionKind): v.GenericSchema<unknown, Decision['choices']> {
  return v.pipe(
    v.unknown(),
    v.transform((stored) => (v.is(v.object({ each: v.array(v.unknown()) }), stored) ? stored.each : [stored])),
    v.array(CHOICE_SCHEMAS[kind] as v.GenericSchema),
    v.nonEmpty(),
    v.transform((choices) => distinctChoices(choices) as Decision['choices']),
  );
}
