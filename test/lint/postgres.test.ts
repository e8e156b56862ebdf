import { describe } from 'vitest';
import { type Case, check } from '../verify/check.js';
import { ahead, FOUR, ONE, THREE, TWO } from '../verify/shop.js';

const RISK = { warns: ['hint-at-risk'] };
const [V13, V16, V17, V18] = ['13', '16', '17', '18'].map((engineVersion) => ({ engineVersion }));

describe('grammar', () =>
  check('postgres', [
    ['keywords ignore case and need no blanks', ahead('seqscan(o)HASHJOIN (o c)'), 'ok, ok'],
    ['a quoted name', ahead('SeqScan("my ""o""")', 'FROM orders "my ""o"""'), 'ok'],
    ['a misspelt keyword', ahead('HashJion(o c)'), 'invalid:unknown-keyword', { fix: 'HashJoin(o c)' }],
    ["Oracle's keyword", ahead('USE_NL(o c)'), 'invalid:unknown-keyword', { fix: 'NestLoop(o c)' }],
    [
      'an error loses the later hints only',
      ahead('SeqScan(o) Bogus(c) SeqScan(c)'),
      'ok, invalid:unknown-keyword, ignored:after-syntax-error',
    ],
    ['wrong arguments lose one hint', ahead('SeqScan(o c) SeqScan(c)'), 'invalid:wrong-arguments, ok'],
    [
      'a comma between hints',
      ahead('SeqScan(o), SeqScan(c)'),
      'ok, ignored:after-syntax-error',
      { fix: 'remove the comma' },
    ],
    [
      'a missing parenthesis',
      ahead('SeqScan(o SeqScan(c)'),
      'invalid:syntax-error, ignored:after-syntax-error',
      { fix: 'SeqScan(o)' },
    ],
    ['a no-break space', ahead('HashJoin(o\u00a0c)'), 'invalid:syntax-error', { fix: 'write plain blanks' }],
    ['no-break spaces throughout a paste', ahead('HashJoin(o c)').replaceAll(' ', '\u00a0'), 'ok', V17],
    ['no parentheses', ahead('SeqScan'), 'invalid:syntax-error'],
    ['an open quote', ahead('SeqScan("o)'), 'invalid:syntax-error', { says: 'never closed' }],
    ['an empty name', ahead('SeqScan("")'), 'invalid:syntax-error'],
    ['inner parentheses', ahead('HashJoin((o c))'), 'invalid:syntax-error', { fix: 'HashJoin(o c)' }],
    ['a join of one', ahead('HashJoin(o)'), 'invalid:wrong-arguments'],
    ['a comma for a blank', ahead('NestLoop(o,c)'), 'invalid:wrong-arguments', { fix: 'NestLoop(o c)' }],
    [
      'pairs without their own parentheses',
      ahead('Leading((o c) i)', THREE),
      'invalid:syntax-error',
      { fix: 'Leading(((o c) i))' },
    ],
    ['a pair of three', ahead('Leading((o c i))', THREE), 'invalid:wrong-arguments', { fix: 'Leading(((o c) i))' }],
    ['pairs', ahead('Leading(((o c) i))', THREE), 'ok'],
    ['Rows without an operator', ahead('Rows(o c 100)'), 'invalid:wrong-arguments', { fix: 'Rows(o c #100)' }],
    ['Rows with its operator apart', ahead('Rows(o c * 2)'), 'invalid:wrong-arguments', { fix: 'Rows(o c *2)' }],
    ['Rows on one table', ahead('Rows(o #1)'), 'invalid:wrong-arguments'],
    ['Rows', ahead('Rows(o c *0.5)'), 'ok'],
    ['Parallel without workers', ahead('Parallel(o)'), 'invalid:wrong-arguments'],
    ['Parallel past any limit', ahead('Parallel(o 2000)'), 'invalid:wrong-arguments'],
    [
      'Parallel with another mode',
      ahead('Parallel(o 2 firm)'),
      'invalid:wrong-arguments',
      { fix: 'Parallel(o 2 hard)' },
    ],
    ['Parallel', ahead('Parallel(o 2 HARD)'), 'ok'],
    ['Set with an equals sign', ahead('Set(jit=off)'), 'invalid:wrong-arguments', { fix: 'Set(jit off)' }],
    ['Set with a bad value', ahead('Set(jit maybe) Set(work_mem 4mb)'), 'invalid:bad-setting, invalid:bad-setting'],
    [
      'a misspelt setting',
      ahead('Set(enable_seqscn off)'),
      'unverifiable:bad-setting',
      { fix: 'Set(enable_seqscan off)' },
    ],
    ['settings', ahead('Set(work_mem 4MB) Set(app.tenant 7)'), 'ok, ok', { warns: ['hint-at-risk'] }],
  ]));

describe('the comment', () =>
  check('postgres', [
    ['without the plus', `/* SeqScan(o) */ SELECT * ${ONE}`, 'ignored:not-a-hint-comment'],
    ['with a blank before the plus', `/* + SeqScan(o) */ SELECT * ${ONE}`, 'ignored:not-a-hint-comment'],
    ['a line comment', `--+ SeqScan(o)\nSELECT * ${ONE}`, 'ignored:not-a-hint-comment'],
    ['prose and strings are no hints', `/* count(*) is slow */ SELECT '/*+ SeqScan(x) */' ${ONE}`, ''],
    ['after a star, up to 16', `SELECT * /*+ SeqScan(o) */ ${ONE}`, 'ignored:misplaced-hint', V16],
    ['after a star, from 17', `SELECT * /*+ SeqScan(o) */ ${ONE}`, 'ok', V17],
    [
      'after a star, version unknown',
      `SELECT * /*+ SeqScan(o) */ ${ONE}`,
      'unverifiable:misplaced-hint',
      { says: 'up to PostgreSQL 16' },
    ],
    [
      'after a star, with hints_anywhere',
      `SET pg_hint_plan.hints_anywhere = on; SELECT * /*+ SeqScan(o) */ ${ONE}`,
      'ok',
      V16,
    ],
    ['after EXPLAIN and its options', `EXPLAIN (COSTS off, VERBOSE) SELECT /*+ SeqScan(o) */ * ${ONE}`, 'ok', V16],
    [
      'after another comment',
      `/* app */ ${ahead('SeqScan(o)')}`,
      'ignored:misplaced-hint',
      { ...V16, says: 'another comment' },
    ],
    ['after the semicolon', `SELECT * ${ONE}; /*+ SeqScan(o) */`, 'ignored:misplaced-hint'],
    ['a second one, up to 16', `/*+ SeqScan(c) */ ${ahead('SeqScan(o)')}`, 'ok, ignored:second-comment', V16],
    [
      'a second one, from 17',
      `/*+ SeqScan(c) */ ${ahead('SeqScan(o)')}`,
      'invalid:second-comment, invalid:second-comment',
      V17,
    ],
    ['a second one, version unknown', `/*+ SeqScan(c) */ ${ahead('SeqScan(o)')}`, 'ok, ignored:second-comment', RISK],
    ['one in each statement', `${ahead('SeqScan(c)')}; ${ahead('IndexScan(c)')}`, 'ok, ok'],
    ['a nested one, up to 16', ahead('SeqScan(o) /* why */'), 'ignored:nested-comment', V16],
    ['a nested one, from 17', ahead('SeqScan(o) /* why */'), 'unverifiable:nested-comment', V18],
    ['in a view', `CREATE VIEW v AS ${ahead('SeqScan(o)')}`, 'ignored:hint-in-view'],
    [
      'in a materialized view',
      `CREATE MATERIALIZED VIEW v AS ${ahead('SeqScan(o)')}`,
      'ok',
      { warns: ['hint-at-risk'], says: 'REFRESH' },
    ],
    ['on EXECUTE', '/*+ SeqScan(o) */ EXECUTE recent(7)', 'ignored:misplaced-hint', { says: 'from PREPARE' }],
    ['on PREPARE', `/*+ SeqScan(o) */ PREPARE recent(int) AS SELECT * ${ONE}`, 'ok'],
    [
      'with hints switched off',
      `SET pg_hint_plan.enable_hint TO off; ${ahead('SeqScan(o)')}`,
      'ignored:hints-disabled',
    ],
    ['with hints switched on again', `SET pg_hint_plan.enable_hint = off; RESET ALL; ${ahead('SeqScan(o)')}`, 'ok'],
  ]));

describe('versions', () =>
  check('postgres', [
    ['DisableIndex on 18', ahead('DisableIndex(o orders_pkey) SeqScan(c)'), 'ok, ok', V18],
    [
      'DisableIndex on 17',
      ahead('DisableIndex(o orders_pkey) SeqScan(c)'),
      'invalid:needs-newer-version, ignored:after-syntax-error',
      V17,
    ],
    [
      'DisableIndex, version unknown',
      ahead('SeqScan(o) DisableIndex(o orders_pkey) SeqScan(c)'),
      'ok, unverifiable:needs-newer-version, unverifiable:after-syntax-error',
    ],
    ['Memoize on 13', ahead('Memoize(o c)'), 'invalid:needs-newer-version', V13],
    ['Memoize on 16', ahead('Memoize(o c)'), 'ok', V16],
  ]));

const over = (subquery: string) => `FROM (${subquery}) s JOIN customers c ON c.id = s.customer_id`;

describe('names', () =>
  check('postgres', [
    [
      'a table behind its alias',
      ahead('SeqScan(orders)'),
      'ignored:name-behind-alias',
      { says: '"orders" is called "o" in this query', fix: 'SeqScan(o)' },
    ],
    ['a table without an alias', ahead('SeqScan(orders)', 'FROM shop.orders'), 'ok'],
    ['an alias that is folded', ahead('SeqScan(O)', 'FROM orders O'), 'ignored:name-case', { fix: 'SeqScan(o)' }],
    ['an alias that is quoted', ahead('SeqScan(O)', 'FROM orders "O"'), 'ok'],
    [
      'a schema',
      ahead('SeqScan(shop.orders)', 'FROM shop.orders'),
      'ignored:qualified-name',
      { fix: 'SeqScan(orders)' },
    ],
    ['a comma', ahead('NestLoop(o, c)'), 'ignored:comma-in-name', { fix: 'NestLoop(o c)' }],
    ['a typo', ahead('SeqScan(ordres)', 'FROM orders'), 'ignored:unknown-name', { fix: 'SeqScan(orders)' }],
    ['a name that a view may supply', ahead('SeqScan(x)'), 'unverifiable:unknown-name'],
    ['what may be a partition', ahead('SeqScan(orders_1)', 'FROM orders'), 'unverifiable:unknown-name'],
    ['a name twice in the hint', ahead('HashJoin(o o)'), 'invalid:repeated-name'],
    ['a name twice on one level', ahead('HashJoin(o c)', `${TWO}, (SELECT * ${ONE}) s`), 'invalid:ambiguous-name'],
    ['a name in each UNION branch', ahead('HashJoin(o c)', `${TWO} UNION ALL SELECT * ${TWO}`), 'ok'],
    [
      'a scan hint on a subquery',
      ahead('SeqScan(s)', over(`SELECT * ${ONE}`)),
      'ignored:not-a-table',
      { fix: 'SeqScan(o)' },
    ],
    [
      'a join with a merged subquery',
      ahead('HashJoin(s c)', over(`SELECT * ${ONE}`)),
      'ignored:not-a-table',
      { fix: 'HashJoin(o c)' },
    ],
    ['a join with a table of a merged subquery', ahead('HashJoin(o c)', over(`SELECT * ${ONE}`)), 'ok'],
    ...[
      `SELECT customer_id ${ONE} GROUP BY 1`,
      `SELECT * ${ONE} OFFSET 0`,
      `SELECT * ${ONE} ORDER BY 1`,
      `SELECT * ${ONE} FOR UPDATE`,
      `SELECT *, random() ${ONE}`,
      `SELECT *, unnest(tags) ${ONE}`,
    ].map(
      (subquery): Case => [
        `a join with ${subquery}`,
        ahead('HashJoin(s c) NoNestLoop(o c)', over(subquery)),
        'ok, ignored:name-out-of-scope',
      ],
    ),
  ]));

describe('conflicts', () =>
  check('postgres', [
    [
      'scans of one table',
      ahead('NoSeqScan(o) NoIndexScan(o) SeqScan(c)'),
      'ignored:overridden, ok, ok',
      { says: 'the last one wins' },
    ],
    ['an exact repeat', ahead('SeqScan(o) SeqScan(o)'), 'ignored:overridden, ok'],
    ['methods of one set', ahead('HashJoin(o c) NestLoop(c o) HashJoin(o c i)', THREE), 'ignored:overridden, ok, ok'],
    ['Rows', ahead('Rows(o c #1) Rows(c o *2) HashJoin(o c)'), 'ignored:overridden, ok, ok'],
    ['Parallel', ahead('Parallel(o 1) Parallel(o 2) Parallel(c 2)'), 'ignored:overridden, ok, ok'],
    ['Set', ahead('Set(jit on) Set(JIT off) Set(geqo off)'), 'ignored:overridden, ok, ok'],
    ['any two Leading', ahead('Leading(o c) Leading(i p)', FOUR), 'ignored:overridden, ok'],
    [
      'two Leading in a later branch',
      ahead('Leading(o i) Leading(i o)', `${TWO} UNION ALL SELECT * ${THREE}`),
      'ignored:overridden, ok',
    ],
    [
      'a Leading with an unknown name displaces nothing',
      ahead('Leading(o c) Leading(o x)'),
      'ok, unverifiable:unknown-name',
    ],
    ['wrong arguments displace nothing', ahead('IndexScan(o) SeqScan(o x)'), 'ok, invalid:wrong-arguments'],
    [
      'a bad value displaces an earlier Set',
      ahead('Set(jit off) Set(jit maybe)'),
      'ignored:overridden, invalid:bad-setting',
    ],
    [
      'a method off the path of a flat Leading',
      ahead('Leading(o c i) HashJoin(o i)', THREE),
      'ok, ignored:incompatible-joins',
    ],
    ['a method on that path', ahead('Leading(o c i) HashJoin(c o)', THREE), 'ok, ok'],
  ]));

const chain = (length: number) =>
  `FROM t0 ${Array.from({ length: length - 1 }, (_, at) => `JOIN t${at + 1} USING (id)`).join(' ')}`;
const OUTER = `${ONE} LEFT JOIN customers c ON c.id = o.customer_id`;

describe('risks', () =>
  check('postgres', [
    [
      'joins that no tree holds',
      ahead('HashJoin(o c) HashJoin(o i)', THREE),
      'ok, ok',
      { warns: ['hint-at-risk', 'hint-at-risk'], says: 'no tree holds both' },
    ],
    ['disjoint joins', ahead('HashJoin(o c) HashJoin(i p)', FOUR), 'ok, ok'],
    ['a hash join without an equality', ahead('HashJoin(c i)', THREE), 'ok', { ...RISK, says: 'no equality to hash' }],
    ['an implied equality', ahead('HashJoin(a c)', 'FROM a, b, c WHERE a.k = b.k AND b.k = c.k'), 'ok'],
    [
      'an order against an outer join',
      ahead('Leading(c r o)', `${OUTER} JOIN regions r ON r.id = c.region_id`),
      'ok',
      { ...RISK, says: 'the left join' },
    ],
    ['left joins regrouped', ahead('Leading(c r o)', `${OUTER} LEFT JOIN regions r ON r.id = c.region_id`), 'ok'],
    [
      'a swap without an equality',
      ahead('Leading((c o))', OUTER.replace('=', '<')),
      'ok',
      { ...RISK, says: 'cannot be swapped' },
    ],
    ['a swap with one', ahead('Leading((c o))', OUTER), 'ok'],
    ['past the collapse limit', ahead('Leading(t8 t0)', chain(9)), 'ok', { ...RISK, says: 'join_collapse_limit (8)' }],
    ['at the collapse limit', ahead('Leading(t7 t0)', chain(8)), 'ok'],
    ['with the limit raised', ahead('Leading(t8 t0) Set(join_collapse_limit 9)', chain(9)), 'ok, ok'],
    ['with the limit lowered', `SET join_collapse_limit = 1; ${ahead('Leading(t2 t0)', chain(3))}`, 'ok', RISK],
  ]));
