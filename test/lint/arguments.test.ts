import { describe, expect, test } from 'vitest';
import { lint } from '../../src/index.js';
import { check } from '../verify/check.js';
import { ahead, inside, joined, marked, ONE } from '../verify/shop.js';

const setting = (assignments: string) => inside(`SET_VAR(${assignments})`, ONE);

describe.each(['doris', 'starrocks'] as const)('variables', (dialect) => {
  const foreign = dialect === 'doris' ? 'pipeline_dop' : 'parallel_pipeline_task_num';
  check(dialect, [
    ['a switch', setting('enable_profile=ON'), 'ok'],
    ['a switch set to yes', setting('enable_profile=yes'), 'invalid:bad-setting'],
    ['a fraction for an integer', setting('query_timeout=1.5'), 'invalid:bad-setting'],
    ["the other engine's", setting(`${foreign}=4`), 'invalid:bad-setting'],
    ['a misspelt one', setting('query_timout=5'), 'unverifiable:bad-setting', { fix: 'SET_VAR(query_timeout=5)' }],
    ['one that a newer release may have', setting('enable_time_travel=1'), 'unverifiable:bad-setting'],
    ['a sure fault after a doubt', setting('enable_time_travel=1, query_timeout=soon'), 'invalid:bad-setting'],
    ['no commas', setting('query_timeout=5 enable_profile=1'), dialect === 'doris' ? 'ok' : 'invalid:wrong-arguments'],
    ['full-width brackets', joined('JOIN【broadcast】'), 'invalid:syntax-error', { says: 'full-width' }],
    ['a full-width sign in a value', setting("time_zone='（UTC）'"), 'ok'],
  ]);
});

test.each([
  ['pipeline_dop', 'starrocks'],
  ['parallel_pipeline_task_num', 'doris'],
])('%s shows the engine to be %s', (name, dialect) => {
  expect(lint({ sql: setting(`${name}=4`) })).toMatchObject({ dialect, hints: [{ verdict: 'ok' }] });
});

describe('rules and places', () =>
  check('doris', [
    ['a cost-based rule', inside('USE_CBO_RULE(PUSH_DOWN_AGG_THROUGH_JOIN)'), 'ok'],
    ['a misspelt rule', inside('USE_CBO_RULE(push_down_ag_through_join)'), 'unverifiable:unknown-name'],
    ['a comment after the select list', `SELECT o.id /*+ SET_VAR(query_timeout=5) */ ${ONE}`, 'ignored:misplaced-hint'],
    ['brackets in a string', `SELECT 'JOIN 【broadcast】' ${ONE}`, ''],
    [
      'a real name with a full-width sign',
      inside('LEADING(o 客户（新）)', `${ONE} JOIN customers 客户（新） USING (id)`),
      'ok',
    ],
  ]));

describe('full-width signs in a comment', () => {
  check('doris', [['parentheses', inside('LEADING（o c）'), 'invalid:syntax-error', { says: 'full-width' }]]);
  check('hologres', [['parentheses', marked('Leading（o c）'), 'invalid:syntax-error', { says: 'full-width' }]]);
  check('postgres', [['a comma', ahead('HashJoin(o，c)'), 'invalid:syntax-error', { says: 'full-width' }]]);
});

describe('joins that a bracket does not fit', () => {
  const unequal = (words: string) => joined(words).replace(' = ', ' < ');
  const risk = { warns: ['hint-at-risk'], says: 'no equality' };
  check('doris', [
    ['a skew column of the right side', joined('JOIN [shuffle[skew(c.id(1))]]'), 'ignored:wrong-arguments'],
    ['the same in a right join', joined('RIGHT JOIN [shuffle[skew(c.id(1))]]'), 'ok'],
    ['skew without values', joined('JOIN [shuffle[skew(o.id)]]'), 'invalid:wrong-arguments'],
    ['a broadcast without an equality', unequal('JOIN [broadcast]'), 'ok', risk],
  ]);
  check('starrocks', [
    ['skew on an expression', joined('JOIN [skew|o.id+1(1)]'), 'invalid:wrong-arguments'],
    ['a shuffle without an equality', unequal('JOIN [SHUFFLE]'), 'ok', risk],
    ['a broadcast without one', unequal('JOIN [BROADCAST]'), 'ok'],
  ]);
});

check('cloudberry', [
  [
    "the manual's name for a switch",
    ahead('Set(optimizer_enable_seqscan off)'),
    'invalid:bad-setting',
    { warns: ['manual-disagrees'] },
  ],
]);
