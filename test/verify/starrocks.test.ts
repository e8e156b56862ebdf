import { describe } from 'vitest';
import { type Case, check } from './check.js';
import { fragment, modeJoin, type Operator, op, renamed, tablet } from './plans.js';
import { inside, joined, ONE, THREE, TWO } from './shop.js';

const [o, c, i] = [tablet('orders'), tablet('customers'), tablet('order_items')];
const on = (after: Operator) => ({ after: fragment(after) });
const from = (before: Operator, after: Operator) => ({ before: fragment(before), after: fragment(after) });
const by = (mode: string) => modeJoin(mode, o, c);

const MODES = ['BROADCAST', 'PARTITIONED', 'BUCKET_SHUFFLE(S)', 'BUCKET_SHUFFLE', 'COLOCATE'];
const MET_BY = {
  BROADCAST: ['BROADCAST'],
  SHUFFLE: ['PARTITIONED', 'BUCKET_SHUFFLE(S)'],
  BUCKET: ['BUCKET_SHUFFLE'],
  COLOCATE: ['COLOCATE'],
  UNREORDER: MODES,
};

describe('each word on each mode', () =>
  check(
    'starrocks',
    Object.entries(MET_BY).flatMap(([word, met]) =>
      MODES.map((mode): Case => {
        const isArguable = word === 'BUCKET' && mode === 'BUCKET_SHUFFLE(S)';
        const otherwise = isArguable ? 'unverifiable:not-in-this-form' : 'ignored:other-movement';
        return [
          `${word} on ${mode}`,
          joined(`JOIN [${word}]`),
          met.includes(mode) ? 'satisfied' : otherwise,
          on(by(mode)),
        ];
      }),
    ),
  ));

const SECOND = `SELECT * ${THREE.replace('JOIN order_items', 'JOIN [BROADCAST] order_items')}`;
const written = modeJoin('BROADCAST', by('PARTITIONED'), i);
const SKEW = joined('JOIN [skew|o.customer_id(0)]');

describe('a hint and its join', () =>
  check('starrocks', [
    ['its own', SECOND, 'satisfied', on(written)],
    ["another's broadcast", SECOND, 'ignored:other-movement', on(modeJoin('PARTITIONED', by('BROADCAST'), i))],
    ['its sides swapped', joined('JOIN [UNREORDER]'), 'ignored:sides-swapped', on(modeJoin('BROADCAST', c, o))],
    [
      'its join reordered',
      SECOND,
      'ignored:join-not-formed',
      on(modeJoin('BROADCAST', modeJoin('BROADCAST', o, i), c)),
    ],
    [
      'reordering is switched off',
      SECOND,
      'effective',
      { ...from(modeJoin('PARTITIONED', modeJoin('BROADCAST', o, i), c), written), warns: ['reordering-off'] },
    ],
    [
      'the order was the written one',
      SECOND,
      'effective',
      from(modeJoin('PARTITIONED', by('PARTITIONED'), i), written),
    ],
    [
      'no equality to shuffle on',
      joined('JOIN [SHUFFLE]'),
      'ignored:no-equality',
      on(op('NESTLOOP JOIN', 'join op: INNER JOIN', o, c)),
    ],
    ['skew', SKEW, 'satisfied', on(modeJoin('PARTITIONED', o, c, '9: rand_col = 10: cast'))],
    ['skew, not salted', SKEW, 'ignored:rewrite-not-applied', on(by('PARTITIONED'))],
    ['without SQL', undefined, 'unverifiable:needs-sql', { ...on(written), hints: ['[BROADCAST]'] }],
    [
      'without SQL, with its right side',
      undefined,
      'satisfied',
      { ...on(written), hints: ['JOIN [BROADCAST] order_items'] },
    ],
    [
      'a stored baseline',
      joined('JOIN [BROADCAST]'),
      'redundant',
      {
        before: `Using baseline plan[7]\n\n${fragment(by('BROADCAST'))}`,
        ...on(by('BROADCAST')),
        warns: ['stored-plan'],
      },
    ],
  ]));

const over = (word: string) => `SELECT rank() OVER ([${word}] PARTITION BY status) ${ONE}`;
const window = (...marks: string[]) => on(op('ANALYTIC', ...marks, o));

describe('other brackets', () =>
  check('starrocks', [
    ['_META_', 'SELECT * FROM orders [_META_]', 'satisfied', on(op('MetaScan', 'Table: orders'))],
    ['_BINLOG_, not met', 'SELECT * FROM orders [_BINLOG_]', 'ignored:other-scan', on(o)],
    ['_USE_PK_INDEX_', 'SELECT * FROM orders [_USE_PK_INDEX_]', 'unverifiable:not-in-plans', on(o)],
    ['hash', over('hash'), 'satisfied', window('useHashBasedPartition')],
    ['sort, not met', over('sort'), 'ignored:rewrite-not-applied', window('useHashBasedPartition')],
    ['skewed, not met', over('skewed'), 'ignored:rewrite-not-applied', window()],
  ]));

const oneStage = op('AGGREGATE (update finalize)', o);
const twoStages = op('AGGREGATE (merge finalize)', op('AGGREGATE (update serialize)', o));
const rewritten = tablet('orders_mv', 'MaterializedView: true');

const MARKS: [setting: string, from: string, offending: Operator, clean: Operator][] = [
  ['new_planner_agg_stage=1', ONE, twoStages, oneStage],
  ["new_planner_agg_stage='2'", ONE, oneStage, twoStages],
  ['disable_colocate_join=true', TWO, by('COLOCATE'), by('PARTITIONED')],
  ['broadcast_row_limit=0', TWO, by('BROADCAST'), by('PARTITIONED')],
  ['join_implementation_mode=merge', TWO, by('BROADCAST'), renamed('MERGE JOIN', by('BROADCAST'))],
  ['enable_materialized_view_rewrite=false', ONE, rewritten, o],
];

describe('variables', () =>
  check('starrocks', [
    ...MARKS.flatMap(([setting, tables, offending, clean]): Case[] => [
      [setting, inside(`SET_VAR(${setting})`, tables), 'effective', from(offending, clean)],
      [
        `${setting}, not met`,
        inside(`SET_VAR(${setting})`, tables),
        'ignored:setting-not-reflected',
        { ...on(offending), warns: offending === rewritten ? ['sql-mismatch'] : [] },
      ],
    ]),
    [
      'stages without an aggregate',
      inside('SET_VAR(new_planner_agg_stage=1)', ONE),
      'unverifiable:not-in-this-form',
      on(o),
    ],
    [
      'a broadcast that a hint forces',
      inside('SET_VAR(broadcast_row_limit=0)', TWO.replace('JOIN', 'JOIN [BROADCAST]')),
      'unverifiable:ambiguous-binding, satisfied',
      on(by('BROADCAST')),
    ],
    [
      'one with a mark and one without',
      inside('SET_VAR(new_planner_agg_stage=2, streaming_preaggregation_mode=auto)', ONE),
      'unverifiable:not-in-plans',
      on(twoStages),
    ],
    [
      'one in a CTE, on a plan that has its wish',
      `WITH s AS (${inside('SET_VAR(new_planner_agg_stage=2)', ONE)}) SELECT * FROM s`,
      'ignored:unread-subquery',
      from(oneStage, twoStages),
    ],
    ['a user variable', inside('SET_USER_VARIABLE(@a = 1)', ONE), 'unverifiable:not-in-plans', on(o)],
  ]));
