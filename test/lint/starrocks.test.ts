import { describe } from 'vitest';
import { check } from '../verify/check.js';
import { inside, joined, ONE } from '../verify/shop.js';

const SET = '/*+ SET_VAR(query_timeout=5) */';
const HINTED = `SELECT ${SET} * ${ONE}`;
const VARIABLE = inside('SET_USER_VARIABLE(@top = (SELECT max(total) FROM orders))');

describe('brackets', () =>
  check('starrocks', [
    ['any case, without a blank', joined('JOIN[Colocate]'), 'ok'],
    ['only the first word is read', joined('JOIN [BUCKET, other]'), 'ok'],
    ['a misspelt word', joined('JOIN [BRODCAST]'), 'invalid:unknown-keyword', { fix: '[BROADCAST]' }],
    ['after the table', 'SELECT * FROM orders o JOIN customers c [BROADCAST] ON true', 'ignored:misplaced-hint'],
    ['in a comment', joined('JOIN /*+ SHUFFLE */'), 'ignored:misplaced-hint', { fix: '[SHUFFLE]' }],
    ['BROADCAST on a right join', joined('RIGHT SEMI JOIN [BROADCAST]'), 'invalid:unsupported-join'],
    ['BROADCAST on a full join', joined('FULL OUTER JOIN [BROADCAST]'), 'invalid:unsupported-join'],
    ['BROADCAST on a cross join', 'SELECT * FROM orders CROSS JOIN [BROADCAST] customers', 'ok'],
    ['SHUFFLE without ON', 'SELECT * FROM orders JOIN [SHUFFLE] customers', 'invalid:unsupported-join'],
    ['SHUFFLE with USING', 'SELECT * FROM orders JOIN [SHUFFLE] customers USING (id)', 'ok'],
    [
      'BUCKET and COLOCATE on cross joins',
      'SELECT * FROM a CROSS JOIN [BUCKET] b CROSS JOIN [COLOCATE] c',
      'invalid:unsupported-join, invalid:unsupported-join',
    ],
    ['UNREORDER on a cross join', 'SELECT * FROM a CROSS JOIN [UNREORDER] b', 'ok'],
    ['skew', joined('LEFT JOIN [skew|o.customer_id(0,1)]'), 'ok'],
    ['skew without values', joined('JOIN [skew|o.customer_id]'), 'invalid:wrong-arguments'],
    ['skew on a right join', joined('RIGHT JOIN [skew|o.customer_id(0)]'), 'invalid:unsupported-join'],
    ['a table hint', 'SELECT * FROM orders [_META_]', 'ok'],
    ['a table hint in lower case', 'SELECT * FROM orders [_meta_]', 'ignored:unknown-keyword', { fix: '[_META_]' }],
    ['a window hint', `SELECT rank() OVER ([hash] PARTITION BY status) ${ONE}`, 'ok'],
    ['an unknown window hint', `SELECT rank() OVER ([fast] PARTITION BY status) ${ONE}`, 'invalid:unknown-keyword'],
    ["Doris's window hint", `SELECT rank() OVER (PARTITION BY [skew] status) ${ONE}`, 'ignored:foreign-hint'],
    [
      'skew in an aggregate',
      `SELECT count(DISTINCT [skew] id), count(DISTINCT [SKEW] status) ${ONE}`,
      'ok, ignored:unknown-keyword',
    ],
  ]));

describe('what a comment holds', () =>
  check('starrocks', [
    ['any case, with quotes', inside("set_var ('query_timeout' = '5', pipeline_dop = 2)"), 'ok'],
    ["Doris's LEADING", inside('LEADING(c o)'), 'ignored:foreign-hint'],
    ['SET_VAR after it', inside('LEADING(c o) SET_VAR(query_timeout=5)'), 'ignored:foreign-hint, ignored:foreign-hint'],
    [
      'two hints',
      inside('SET_VAR(query_timeout=5), SET_VAR(pipeline_dop=2)'),
      'invalid:syntax-error, invalid:syntax-error',
    ],
    ['two comments', `SELECT ${SET} /*+ SET_VAR(pipeline_dop=2) */ 1`, 'ok, ok'],
    ['a broken pair', inside('SET_VAR(query_timeout 5)'), 'invalid:wrong-arguments'],
    ['nothing', inside('SET_VAR()'), 'invalid:wrong-arguments', { says: 'a plain comment' }],
    [
      'a clash goes to the text that sorts last',
      `SELECT /*+ SET_VAR(query_timeout=9) */ ${SET} 1`,
      'ok, ignored:overridden',
    ],
    ['one value twice', `SELECT ${SET} ${SET} 1`, 'ok, ok'],
  ]));

describe('where a comment is read', () =>
  check('starrocks', [
    ['after INSERT', `INSERT ${SET} INTO sales SELECT * ${ONE}`, 'ok'],
    ['after SUBMIT', `SUBMIT ${SET} TASK AS INSERT INTO sales SELECT * ${ONE}`, 'ok'],
    ['after TASK', `SUBMIT TASK ${SET} AS INSERT INTO sales SELECT * ${ONE}`, 'ignored:misplaced-hint'],
    ['in a branch', `SELECT * ${ONE} UNION ${HINTED}`, 'ok'],
    ['in a subquery that stands first', `SELECT * FROM (${HINTED}) s JOIN customers USING (id)`, 'ok'],
    ['in a subquery after a comma', `SELECT * FROM customers, (${HINTED}) s`, 'ok'],
    ['in a subquery after JOIN', `SELECT * FROM customers JOIN (${HINTED}) s USING (id)`, 'ignored:unread-subquery'],
    ['in a CTE', `WITH s AS (${HINTED}) SELECT * FROM s`, 'ignored:unread-subquery', { says: 'a CTE' }],
    ['in an expression', `SELECT * FROM customers WHERE EXISTS (${HINTED})`, 'ignored:unread-subquery'],
    ['after DISTINCT', `SELECT DISTINCT ${SET} id ${ONE}`, 'ignored:misplaced-hint'],
    ['ahead of the statement', `${SET} SELECT 1`, 'ignored:misplaced-hint'],
    ['in a view', `CREATE VIEW v AS ${HINTED}`, 'ignored:hint-in-view', { warns: ['manual-disagrees'] }],
    ['in a materialized view', `CREATE MATERIALIZED VIEW v DISTRIBUTED BY HASH(id) REFRESH ASYNC AS ${HINTED}`, 'ok'],
  ]));

describe('user variables', () =>
  check(
    'starrocks',
    [
      ['a new one', `SET @other = 1; ${VARIABLE}`, 'ok'],
      ['one that exists', `SET @top = 1; ${VARIABLE}`, 'invalid:statement-rejected', { says: '@top' }],
      ['without the at sign', inside('SET_USER_VARIABLE(top = 1)'), 'invalid:wrong-arguments'],
      ['in a materialized view', `CREATE MATERIALIZED VIEW v AS ${VARIABLE}`, 'invalid:statement-rejected'],
      ['on 3.1', VARIABLE, 'ignored:needs-newer-version', { engineVersion: '3.1' }],
      ['version unknown', VARIABLE, 'ok', { engineVersion: undefined, warns: ['hint-at-risk'] }],
    ],
    { engineVersion: '3.3' },
  ));
