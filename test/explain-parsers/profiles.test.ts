import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { analyze } from '../../src/analyze/index.js';
import { diff } from '../../src/diff/index.js';
import { factsOf } from '../../src/explain-parsers/index.js';
import { parsePlan } from '../../src/load/parse-plan.js';
import { pin } from '../../src/pin/index.js';
import { nodesOf } from '../../src/plan/walk.js';
import { verify } from '../../src/verify/index.js';

const starrocks = readFileSync('fixtures/starrocks/profile.txt', 'utf8');
const doris = readFileSync('test/samples/doris/profile.txt', 'utf8');

function shape({ kind, table, type, distributions, movement, stage, children }) {
  const words = [table ?? movement ?? stage ?? kind, type, distributions?.join('/')].filter(Boolean).join(' ');
  return children.length > 0 ? `${words}(${children.map(shape).join(', ')})` : words;
}
const shapeOf = (text) => shape(parsePlan(text).root);

function factsAt(text, test) {
  const plan = parsePlan(text);
  return factsOf(plan, nodesOf(plan.root).find(test));
}
const isJoin = ({ kind }) => kind === 'join';
const verdicts = (after, before) => verify({ before, after }).hints.map(({ verdict }) => verdict);
const withoutFragment = (number) => (text) => text.replace(new RegExp(`(?<=Fragment ${number}:\n)(?: {6}.*\n)*`), '');

const STARROCKS_SHAPE =
  'pass(gather(final(shuffle(partial(join inner shuffle(shuffle(orders), shuffle(customers)))))))';
const DORIS_SHAPE = 'pass(gather(join left broadcast(orders, broadcast(customers))))';

describe.each([
  ['StarRocks', starrocks, STARROCKS_SHAPE],
  ['Doris', doris, DORIS_SHAPE],
])('a profile of %s', (_, profile, tree) => {
  test.each([
    ['as it is', profile],
    ['with CRLF', profile.replaceAll('\n', '\r\n')],
    ['with the doubled no-break spaces of a web page', profile.replaceAll(' ', '\u00a0\u00a0')],
    ["in mysql's box", `+------+\n| get_query_profile('7d1c') |\n+------+\n| ${profile} |\n+------+\n1 row in set`],
    ['as JSON', JSON.stringify({ msg: 'success', data: { profile } })],
  ])('is read %s', (_, text) => {
    expect(shapeOf(text)).toBe(tree);
    expect(parsePlan(text).incomplete).toBeUndefined();
  });

  test('is the same in a CSV export, which doubles its quotes', () => {
    const csv = `"profile"\n"${profile.replaceAll('"', '""')}"\n`;
    expect([shapeOf(csv), parsePlan(csv).settings]).toEqual([tree, parsePlan(profile).settings]);
  });

  test('gives its statement, so that verify needs no flag', () => {
    expect(verdicts(profile)).toEqual(['satisfied', 'satisfied']);
  });

  test('is incomplete without its last fragment', () => {
    const merged = profile.replace(/^Execution Profile[\s\S]*/m, '');
    expect(parsePlan(merged.slice(0, merged.lastIndexOf('Fragment '))).incomplete).toBeDefined();
  });

  test('is refused without its operators', () => {
    const top = profile.slice(0, profile.search(/^ *(?:Execution:|MergedProfile)/m));
    expect(() => parsePlan(top)).toThrow(/lists no pipeline operators/);
  });
});

describe('StarRocks', () => {
  test("an operator's time is that of its slowest drivers, and its rows are its own", () => {
    expect(factsAt(starrocks, isJoin)).toEqual({
      ownTimeMs: 9500,
      actualRows: 24_000_000,
      rowSpread: { max: 18_000_000, average: 2_000_000 },
      memoryBytes: 1.5 * 2 ** 30,
    });
    expect(factsAt(starrocks, ({ table }) => table === 'orders').ownTimeMs).toBe(1500);
    expect(factsAt(starrocks.replace('RowsSpilled: 0', 'RowsSpilled: 1.2K (1200)'), isJoin).spilled).toBe(true);
  });

  test('has the version, the time and the settings', () => {
    expect(parsePlan(starrocks)).toMatchObject({
      versions: { from: 3.5 },
      totalTimeMs: 12_410,
      phases: [{ kind: 'planning', ms: 14 }],
      settings: { values: { query_timeout: '600', time_zone: 'UTC', pipeline_dop: '0' } },
    });
  });

  test('analyze puts the slowest operator first', () => {
    const [first] = analyze({ plan: starrocks }).time.mostIn;
    expect(starrocks.split('\n')[first.line - 1]).toContain('HASH_JOIN_PROBE');
  });

  test('without a Topology, the pipelines give the same tree', () => {
    expect(shapeOf(starrocks.replace(/.*- Topology.*\n/, ''))).toBe(STARROCKS_SHAPE);
  });

  test('two profiles in one text are a before and an after', () => {
    const broadcast = starrocks.replace('Mode: PARTITIONED', 'Mode: BROADCAST');
    expect(diff({ after: broadcast + starrocks }).changes.map(({ kind }) => kind)).toEqual(['movement']);
    expect(verdicts(broadcast)).toEqual(['satisfied', 'ignored']);
  });

  test('a hint points into the profile', () => {
    const { line, column } = verify({ after: starrocks }).hints[0].position;
    expect(starrocks.split('\n')[line - 1].slice(column - 1)).toMatch(/^SET_VAR/);
  });

  test('one scan that did not report is named from the statement; two leave a join hint open', () => {
    const one = withoutFragment(3)(starrocks);
    expect(verdicts(one)).toEqual(['satisfied', 'satisfied']);
    expect(verify({ after: one }).warnings.map(({ code }) => code)).toEqual(['profile-partial']);
    expect(verdicts(withoutFragment(4)(one))).toEqual(['satisfied', 'unverifiable']);
  });

  test.each([
    ['query_timeout = 600', 'satisfied'],
    ['enable_profile = on', 'satisfied'],
    ["time_zone = 'UTC'", 'satisfied'],
    ['query_timeout = 60', 'ignored'],
    ['pipeline_dop = 4', 'ignored'],
    ['enable_profile = false', 'ignored'],
    // It is not listed, so it has its default, which the profile does not give.
    ['enable_spill = true', 'unverifiable'],
    // Another spelling may be the same value.
    ["time_zone = '+00:00'", 'unverifiable'],
  ])('SET_VAR(%s) is %s', (assignment, verdict) => {
    expect(verdicts(starrocks.replace('query_timeout = 600', assignment))[0]).toBe(verdict);
  });

  test('a setting that the profile before lacks is effective', () => {
    const before = starrocks.replace(/"query_timeout":\{.*?\},/, '');
    expect(verdicts(starrocks, before)).toEqual(['effective', 'redundant']);
  });
});

describe('Doris', () => {
  test("a join's time and memory are those of its probe and its build, without their waiting", () => {
    expect(factsAt(doris, isJoin)).toEqual({
      estimatedRows: 12_000,
      actualRows: 9000,
      ownTimeMs: 150,
      rowSpread: { max: 6000, average: 2250 },
      memoryBytes: 64 * 2 ** 20,
    });
    expect(factsAt(doris.replace('SpillWriteRows: sum 0', 'SpillWriteRows: sum 20'), isJoin).spilled).toBe(true);
  });

  test("a filtered scan's cardinality is its table's, and no estimate", () => {
    const facts = factsAt(doris, ({ table }) => table === 'orders');
    expect(facts).toEqual({ actualRows: 9000, ownTimeMs: 61_005, partitions: { read: 3, total: 24 } });
  });

  test('the headings and the variables of later versions are read too', () => {
    const later = doris
      .replace(/ \(id=(\d+) , (nereids_id=\d+)\)/g, '($2)(id=$1)')
      .replace(/ \(id=(\d+)\. (nereids_id=\d+)\. table name = (.*)\):/g, '($2. table_name=$3)(id=$1):')
      .replace(/ \(id=\d+,dst_id=/g, '(dest_id=')
      .replace(
        /Changed Session[\s\S]*?\n\n/,
        'ChangedSessionVariables:\n[\n  {\n    "VarName": "a",\n    "CurrentValue": "1",\n',
      );
    expect(shapeOf(later)).toBe(DORIS_SHAPE);
    expect(parsePlan(later).settings.values).toEqual({ a: '1' });
  });

  test("a join without PlanInfo is completed from its tasks' profile, or else said to be unknown", () => {
    const bare = doris.replace(/.*- join op:.*\n/, '');
    expect(shapeOf(bare)).toBe(DORIS_SHAPE);
    const merged = parsePlan(bare.replace(/^Execution Profile[\s\S]*/m, ''));
    expect(nodesOf(merged.root).find(isJoin).distributions).toEqual(['broadcast', 'bucket-shuffle']);
    expect(merged.omits).toContain('type of 1 join');
  });

  test('a shared CTE is computed once', () => {
    const shared = doris.replace(
      'DATA_STREAM_SINK_OPERATOR (id=1,dst_id=1):',
      [
        'DATA_STREAM_SINK_OPERATOR (dest_id=1):',
        'MULTI_CAST_DATA_STREAM_SOURCE_OPERATOR (id=-1):',
        'Pipeline : 1(instance_num=4):',
        'MULTI_CAST_DATA_STREAM_SINK_OPERATOR (dest_id=1,):',
      ].join('\n'),
    );
    expect(shapeOf(shared)).toBe('pass(gather(join left broadcast(orders, broadcast(cte-scan))), cte(customers))');
  });

  test('another value is no failure, since the list may be older than the hint', () => {
    expect(verdicts(doris.replace('= 8589934592', '= 1024'))[1]).toBe('unverifiable');
  });

  test("pin writes the join with the statement's aliases", () => {
    expect(pin({ plan: doris }).hints).toEqual(['LEADING(o broadcast c)']);
  });
});
