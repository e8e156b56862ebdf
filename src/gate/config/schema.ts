import * as v from 'valibot';
import { FINDING_RULES } from '../../analyze/rules/index.js';
import { isEncoding } from '../../files/encodings.js';
import { CAUSES, WARNINGS } from '../../hints/causes.js';
import { DIALECT_NAMES } from '../../plan/types.js';
import { GATE_RULES } from '../codes.js';

const LEVELS = ['off', 'warn', 'error'] as const;
export type RuleLevel = (typeof LEVELS)[number];

/** A measured time can raise this warning, and time alone must fail no run. */
const NEVER_AN_ERROR = 'plan-looks-worse';
/** A plan that is cut short always exits 2. */
const { 'plan-incomplete': _, ...SETTABLE_CAUSES } = CAUSES;

/** Each code that `rules` and suppressions can name, with its meaning. */
export const RULES: Readonly<Record<string, string>> = {
  ...SETTABLE_CAUSES,
  ...WARNINGS,
  ...Object.fromEntries(Object.entries(FINDING_RULES).map(([code, { summary }]) => [code, summary])),
  ...GATE_RULES,
  // Configs and suppressions that were written for 0.1.0 may name it.
  'view-assumed': 'Never raised: a hint on a table that may be a view is unverifiable.',
};

type Described<S extends v.GenericSchema> = v.GenericSchema<v.InferInput<S>, v.InferOutput<S>>;

function optional<S extends v.GenericSchema>(
  schema: S,
  description: string,
): v.OptionalSchema<Described<S>, undefined> {
  return v.optional(described(schema, description));
}

function described<S extends v.GenericSchema>(schema: S, description: string): Described<S> {
  return v.pipe(schema, v.description(description));
}

const text = v.pipe(v.string(), v.nonEmpty('is empty'));
const texts = v.union([text, v.pipe(v.array(text), v.nonEmpty('is empty'))]);
const dialect = described(v.picklist(DIALECT_NAMES), 'The engine. Greenplum is `cloudberry`.');
const version = v.union([v.pipe(v.string(), v.regex(/^[vV]?\d/, 'must be a version such as 16 or "2.2"')), v.number()]);
const encoding = v.pipe(v.string(), v.check(isEncoding, 'must be an encoding such as gbk, shift_jis or latin1'));
const atLeastOne = v.pipe(v.number(), v.minValue(1, 'must be at least 1'));
const scalar = v.union([v.string(), v.number(), v.boolean(), v.null()]);
const parameter = v.union([scalar, v.array(scalar)]);
const NAMED_CASES = 'must be a named case of values, as in parameters: { typical: [7] } or { typical: { id: 7 } }';

const rules = v.strictObject(
  Object.fromEntries(
    Object.entries(RULES).map(([code, meaning]) => [
      code,
      optional(v.picklist(LEVELS.filter((level) => code !== NEVER_AN_ERROR || level !== 'error')), meaning),
    ]),
  ),
);

/** What can be set for all queries, and again for some. */
const shared = {
  encoding: optional(encoding, 'The encoding of the queries and their captured plans, if not UTF-8.'),
  schema: optional(texts, 'Files of DDL, or folders of migrations, that describe the database.'),
  engineVersion: optional(version, "The server's version, for rules that differ by version."),
  rules: optional(rules, 'Sets causes, warnings and findings to off, warn or error.'),
  maxCostGrowth: optional(atLeastOne, "Fails a plan that costs more than this many times its baseline's cost."),
};

const override = v.strictObject({
  files: described(texts, 'Globs of the files that this applies to.'),
  statement: optional(v.union([text, v.number()]), 'Only the statement of this name or number in those files.'),
  dialect: v.optional(dialect),
  ...shared,
  expect: optional(texts, 'What the plan must show, in hint syntax. It is never sent.'),
  lintOnly: optional(v.boolean(), 'Asks no server and reads no plan for these queries.'),
  parameters: optional(
    v.record(text, v.union([v.array(parameter), v.record(v.string(), parameter)], NAMED_CASES)),
    'Named cases of values for the placeholders, as a list or by name. Each case is a query of its own.',
  ),
});

export const configSchema = v.strictObject({
  $schema: v.optional(v.string()),
  dialect,
  queries: described(
    texts,
    'Globs of SQL files, source code, mappers or a dbt manifest, from this file. A leading ! leaves files out.',
  ),
  ...shared,
  overrides: optional(v.array(override), 'Settings for some queries. A later entry wins.'),
  baselines: optional(text, 'The folder of the baselines; .hintcheck unless set.'),
  connection: optional(text, 'The URL of a server to ask for the plans. Variables of the environment are filled in.'),
  setup: optional(texts, 'Statements that prepare each connection.'),
  runHintSubqueries: optional(
    v.boolean('must be true or false'),
    'Lets StarRocks run a subquery in SET_USER_VARIABLE, as it does even under EXPLAIN.',
  ),
  poolSize: optional(v.pipe(atLeastOne, v.integer('must be a whole number')), 'How many connections to open at most.'),
});

export type WrittenConfig = v.InferOutput<typeof configSchema>;
export type Override = v.InferOutput<typeof override>;
