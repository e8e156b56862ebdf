import { expect, test } from 'vitest';
import { plannerReads } from '../../src/hints/rules/planners.js';
import { check } from '../verify/check.ts';

const HINTS = [{ demand: { kind: 'scan' } }, { demand: { kind: 'join-order' } }];

test.each([
  [true, ['certain']],
  ['likely', ['likely']],
  [undefined, ['possible']],
  [false, []],
  [() => true, ['certain']],
])('a planner that skips join orders, where "it made the plan" is %s', (plans, forces) => {
  const rule = plannerReads([{ plans, skips: ({ kind }) => kind === 'join-order', message: 'unread', next: 'ask' }]);
  const raised = [...rule(HINTS, {})].map(([hint, { force, cause }]) => [hint, force, cause.next]);
  expect(raised).toEqual(forces.map((force) => [HINTS[1], force, 'ask']));
});

check('postgres', [
  [
    'a Set hint ends before execution',
    '/*+ Set(statement_timeout 100) Set(random_page_cost 1) */ SELECT * FROM t',
    'ignored:optimizer-ignores, ok',
    { says: 'only while the statement is planned' },
  ],
]);
