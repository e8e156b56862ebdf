import { expect, test } from 'vitest';
import { verify } from '../../src/index.js';

const TOP = [
  'PhysicalResultSink',
  '--hashJoin[INNER_JOIN broadcast] hashCondition=((v.id = u.van_id)) otherCondition=()',
  '----PhysicalOlapScan[vans]',
  '----PhysicalUnion',
];
const whole = [...TOP, '------PhysicalOlapScan[trips]', '------PhysicalOlapScan[tours]'].join('\n');
const sql =
  'SELECT /*+ LEADING(v u) */ 1 FROM vans v JOIN (SELECT van_id FROM trips UNION ALL SELECT van_id FROM tours) u ON v.id = u.van_id';

test('a plan cut below a UNION is told by the other plan, and makes no hint effective', () => {
  const { incomplete, hints } = verify({ before: TOP.join('\n'), after: whole, sql });
  expect(incomplete).toMatchObject({ input: 'before', line: 4 });
  expect(hints.map(({ verdict }) => verdict)).toEqual(['satisfied']);
});

test('a UNION of constants in both plans is whole', () => {
  expect(verify({ before: TOP.join('\n'), after: TOP.join('\n') }).incomplete).toBeUndefined();
});
