// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the SQL holds templates.
import { check } from '../verify/check.js';
import { ahead, inside, marked, ONE, TWO } from '../verify/shop.js';

const either = (one: string, other: string) => `{% if fast %} ${one} {% else %} ${other} {% endif %}`;
const CANNOT_TELL = 'unverifiable:templated';

check(
  'postgres',
  [
    [
      'parameters of every style',
      ahead('HashJoin(o c)', `${TWO} WHERE a = $1 AND b = ? AND c = :c AND d = #{d} AND e = \${e}`),
      'ok',
    ],
    [
      'a fault beside a parameter',
      ahead('SeqScan(orders)', `${ONE} WHERE {{ condition }}`),
      'ignored:name-behind-alias',
    ],
    ['a table from a template', ahead('SeqScan(o)', "FROM {{ ref('orders') }} o"), 'ok'],
    ['a name that a template may supply', ahead('SeqScan(orders)', 'FROM {{ table }}'), CANNOT_TELL],
    ['a template in the hint', ahead('SeqScan({{ alias }})'), CANNOT_TELL],
    ['a parameter in the hint', ahead('Set(work_mem :memory)'), CANNOT_TELL],
    ['a pattern is no parameter', ahead('IndexScanRegexp(o orders?_pkey)'), 'ok'],
    ['a template ahead of the comment', `{{ config() }} ${ahead('SeqScan(o)')}`, CANNOT_TELL],
    [
      'a comment in each branch',
      `${either('/*+ SeqScan(o) */', '/*+ IndexScan(o) */')} SELECT * ${ONE}`,
      `${CANNOT_TELL}, ${CANNOT_TELL}`,
    ],
    [
      'a conflict beside a directive',
      ahead('SeqScan(o) IndexScan(o)', `${ONE} {% if x %} WHERE true {% endif %}`),
      'ignored:overridden, ok',
    ],
    [
      'one alias in each branch',
      ahead('HashJoin(o c)', `${ONE} ${either('JOIN customers c USING (id)', 'JOIN clients c USING (id)')}`),
      CANNOT_TELL,
    ],
    ['conditions from a template', ahead('HashJoin(o c)', 'FROM orders o, customers c {{ conditions }}'), CANNOT_TELL],
  ],
  { engineVersion: '16' },
);

check('doris', [
  ['a join from a template', inside('LEADING(o c)', `${ONE} \${joins}`), CANNOT_TELL],
  ['a value from a template', inside('LEADING(o x)', `${TWO} WHERE o.id = {{ id }}`), 'invalid:unknown-name'],
  [
    'a join that may be left out',
    inside('LEADING(o c)', `${TWO} {% if x %} JOIN regions r ON true {% endif %}`),
    CANNOT_TELL,
  ],
  [
    'a LEADING in each branch',
    `SELECT ${either('/*+ LEADING(o c) */', '/*+ LEADING(c o) */')} * ${TWO}`,
    `${CANNOT_TELL}, ${CANNOT_TELL}`,
  ],
]);

check('starrocks', [
  ['a word from a template', 'SELECT * FROM a JOIN [{{ how }}] b ON true', CANNOT_TELL],
  ['ON from a template', 'SELECT * FROM a JOIN [SHUFFLE] b {{ on_clause }}', CANNOT_TELL],
  ['a value from a parameter', inside('SET_VAR(query_timeout=?)'), CANNOT_TELL],
]);

check('hologres', [['a sharded table', marked('Leading(c o)', TWO.replace('orders', 'orders_${shard}')), 'ok']]);
