import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analyze, type DialectName, diff, fixSql, HintcheckError, lint, pin, verify } from '../../src/index.js';
import { DIALECT_NAMES } from '../../src/plan/types.js';
import { explain, join, type Sketch, scan } from '../plan/sketch.js';
import { verdictsOf } from './check.js';

const RUNS = { seed: 20, numRuns: 100 };

/** Queries and plans are made with these, which `rename` replaces throughout. */
const TABLES = ['orders', 'customers', 'shipments', 'products'];
const ALIASES = ['aa', 'bb', 'cc', 'dd'];
const OTHERS = ['zebra', 'yak_2', 'x9', 'wolves', 'p', 'q_1', 'rr7', 'sheep'];

function rename(text: string): string {
  const names = [...TABLES, ...ALIASES];
  return text.replace(/\w+/g, (word) => OTHERS[names.indexOf(word)] ?? word);
}

function sketches(dialect: DialectName): fc.Arbitrary<Sketch> {
  const printsAliases = dialect === 'postgres' || dialect === 'cloudberry';
  const leaves = TABLES.map((table, at) => scan(printsAliases ? `${table} ${ALIASES[at]}` : table));
  const step = fc.record({
    at: fc.nat(),
    method: fc.constantFrom('hash', 'hash', 'loop'),
    move: fc.constantFrom('broadcast', 'shuffle'),
    runtimeFilter: dialect === 'hologres' ? fc.boolean() : fc.constant(false),
  });
  const order = fc.oneof(fc.constant(leaves), fc.shuffledSubarray(leaves, { minLength: leaves.length }));
  return fc.tuple(order, fc.tuple(step, step, step)).map(([shuffled, steps]) => {
    const parts = [...shuffled];
    for (const { at, ...options } of steps) {
      const first = at % (parts.length - 1);
      parts.splice(first, 2, join(parts[first] as Sketch, parts[first + 1] as Sketch, options));
    }
    return parts[0] as Sketch;
  });
}

const names = (minLength: number, maxLength: number) =>
  fc.shuffledSubarray(ALIASES, { minLength, maxLength }).map((some) => some.join(' '));
const call = (keywords: string[], args: fc.Arbitrary<string>) =>
  fc.tuple(fc.constantFrom(...keywords), args).map(([keyword, inside]) => `${keyword}(${inside})`);

const joinHint = call(['HashJoin', 'NestLoop', 'Leading'], names(2, 4));
const hintPlanHint = fc.oneof(
  joinHint,
  call(['SeqScan', 'NoSeqScan', 'IndexScan'], fc.constantFrom(...ALIASES, ...TABLES)),
  call(
    ['Rows'],
    names(2, 3).map((set) => `${set} #600`),
  ),
  fc.constant('Set(enable_nestloop off)'),
);
const HINTS: Record<DialectName, fc.Arbitrary<string>> = {
  postgres: hintPlanHint,
  cloudberry: hintPlanHint,
  hologres: fc.oneof(joinHint, call(['RuntimeFilter'], names(2, 2)), call(['Broadcast', 'NoBroadcast'], names(1, 1))),
  doris: fc.oneof(call(['LEADING'], names(3, 4)), fc.constantFrom('ORDERED', 'SET_VAR(query_timeout=5)')),
  starrocks: fc.constantFrom('SET_VAR(broadcast_row_limit=0)', 'SET_VAR(join_implementation_mode=hash)'),
};

function queries(dialect: DialectName): fc.Arbitrary<string> {
  const words = dialect === 'doris' || dialect === 'starrocks' ? ['', '[broadcast] ', '[shuffle] '] : [''];
  const brackets = fc.array(fc.constantFrom(...words), { minLength: 3, maxLength: 3 });
  const hints = fc.array(HINTS[dialect], { minLength: 1, maxLength: dialect === 'starrocks' ? 1 : 3 });
  return fc.tuple(hints, brackets).map(([inComment, onJoins]) => {
    const joins = onJoins.map((word, at) => `JOIN ${word}${TABLES[at + 1]} ${ALIASES[at + 1]} USING (k)`);
    const marker = dialect === 'hologres' ? '/*+HINT' : '/*+';
    return `SELECT ${marker} ${inComment.join(' ')} */ * FROM orders aa ${joins.join(' ')}`;
  });
}

const JUNK = [
  '(',
  ')',
  '[',
  '{',
  '"',
  "'",
  '/*',
  '*/',
  '\n',
  ',',
  ';',
  '->',
  '|----',
  ' JOIN ',
  '{{ x }}',
  ' [_META_] ',
];

const mutations = fc.array(fc.tuple(fc.nat(), fc.constantFrom(0, 1, 9, 60, 1e6), fc.constantFrom('', ...JUNK)), {
  maxLength: 2,
});

function mutate(text: string, edits: [at: number, lost: number, added: string][]): string {
  return edits.reduce((current, [at, lost, added]) => {
    const start = at % (current.length + 1);
    return current.slice(0, start) + added + current.slice(start + lost);
  }, text);
}

function resultOrOwnError<T>(run: () => T): T | undefined {
  try {
    const result = run();
    expect(JSON.parse(JSON.stringify(result))).toEqual(result);
    return result;
  } catch (error) {
    if (error instanceof HintcheckError) return undefined;
    throw error;
  }
}

describe.each(DIALECT_NAMES)('%s', (dialect) => {
  const plans = sketches(dialect).map((sketch) => explain(dialect, sketch));
  const inputs = fc.record({ before: plans, after: plans, sql: queries(dialect) });

  test('renaming tables and aliases throughout changes no verdict', () => {
    fc.assert(
      fc.property(inputs, ({ before, after, sql }) => {
        const renamed = verify({ before: rename(before), after: rename(after), sql: rename(sql), dialect });
        expect(verdictsOf(renamed.hints)).toBe(verdictsOf(verify({ before, after, sql, dialect }).hints));
      }),
      RUNS,
    );
  });

  test('a plan against itself has no change and no effective hint', () => {
    fc.assert(
      fc.property(sketches(dialect), queries(dialect), (sketch, sql) => {
        const { changes, hints } = verify({
          before: explain(dialect, sketch, 7),
          after: explain(dialect, sketch),
          sql,
          dialect,
        });
        expect(changes).toEqual([]);
        expect(verdictsOf(hints)).not.toContain('effective');
      }),
      RUNS,
    );
  });

  test('damaged input gives a result whose failures have causes, or our own error', () => {
    fc.assert(
      fc.property(inputs, mutations, mutations, (input, inPlan, inSql) => {
        const [{ before }, after, sql] = [input, mutate(input.after, inPlan), mutate(input.sql, inSql)];
        const judged = [
          resultOrOwnError(() => verify({ before, after, sql, dialect })),
          resultOrOwnError(() =>
            verify({ after, hints: [sql.slice('SELECT'.length, sql.indexOf('*/') + 2)], dialect }),
          ),
          resultOrOwnError(() => lint({ sql, dialect })),
        ];
        for (const { verdict, cause } of judged.flatMap((result) => [...(result?.hints ?? [])])) {
          expect(cause !== undefined).toBe(['ignored', 'invalid', 'unverifiable'].includes(verdict));
        }
        resultOrOwnError(() => fixSql({ sql, dialect }));
        resultOrOwnError(() => pin({ plan: after, sql, dialect }));
        resultOrOwnError(() => diff({ before, after, sql, dialect }));
        resultOrOwnError(() => analyze({ plan: after, sql, dialect }));
      }),
      RUNS,
    );
  });
});
