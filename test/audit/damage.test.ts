import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { EntrySplitter } from '../../src/audit/entries.js';
import { LOG_FORMATS } from '../../src/audit/logs/index.js';
import { audited, csvlog, gist, jsonlog, planned, repeated, skips, stderr } from './logs.js';

const SQL =
  "/*+ HashJoin(l b) SeqScan(b) */ SELECT l.id\nFROM loans l\nJOIN books b ON b.id = l.book\nWHERE b.title = 'Zoë'\nUNION ALL SELECT id FROM gifts";
const MESSAGE = planned(
  SQL,
  `Append  (cost=1.00..17.00 rows=501 width=4)
  ->  Hash Join  (cost=1.00..9.00 rows=1 width=4)
        Hash Cond: (l.book = b.id)
        ->  Seq Scan on loans l  (cost=0.00..5.00 rows=9 width=8)
        ->  Hash  (cost=1.00..1.00 rows=1 width=4)
              ->  Seq Scan on books b  (cost=0.00..1.00 rows=1 width=4)
                    Filter: (title = 'Zoë'::text)
  ->  Seq Scan on gifts  (cost=0.00..8.00 rows=500 width=4)`,
);
const SOUND = /^[12]: [12]: satisfied satisfied$/;

/** Each line's end, and places in between. */
const cutsOf = (bytes) => [...bytes.keys()].filter((at) => bytes[at - 1] === 10 || at % 41 === 1);

test.each([
  ['stderr', stderr],
  ['csvlog', csvlog],
  ['jsonlog', jsonlog],
])('an entry of %s that is cut anywhere is no new plan, query or dead hint', async (_, layout) => {
  const whole = Buffer.from(layout([MESSAGE]));
  for (const at of cutsOf(whole)) {
    const [start, end] = [whole.subarray(0, at), whole.subarray(at)];
    // The file ends early, starts late, or goes on after a crash.
    for (const parts of [
      [whole, start],
      [end, whole],
      [whole, start, whole],
    ]) {
      const queries = gist(await audited(Buffer.concat(parts)));
      expect(queries.join().replaceAll('3', '2'), `cut at ${at}`).toMatch(SOUND);
    }
  }
});

test('a logged statement that lost its last lines has no dead hint', async () => {
  const whole = stderr([`statement: ${SQL}`]);
  const start = whole.slice(0, whole.indexOf('\tJOIN'));
  const result = await audited(whole + start.trimEnd() + stderr(['database system was interrupted']) + start);
  expect([gist(result), skips(result)]).toEqual([['1: : ok ok'], { cut: 2 }]);
});

test('a log that lost its tabs says so', async () => {
  const { skipped } = await audited(stderr([MESSAGE]).replaceAll('\t', '    '));
  expect(skipped.map(({ reason }) => reason)).toEqual(['no-tabs', 'malformed']);
});

test('an archive that ends early gives what it holds', async () => {
  const archive = gzipSync(stderr(repeated(400, () => MESSAGE)));
  const result = await audited(archive.subarray(0, archive.length >> 1));
  expect(gist(result)).toEqual([expect.stringMatching(/^(\d{2,3}): \1: satisfied satisfied$/)]);
});

test('a statement in another encoding is skipped, unless the encoding is named', async () => {
  const log = Buffer.from(stderr([MESSAGE]), 'latin1');
  expect(skips(await audited(log))).toEqual({ 'wrong-encoding': 1 });
  expect(gist(await audited(log, { encoding: 'latin1' }))).toEqual(['1: 1: satisfied satisfied']);
});

test.each([stderr, csvlog, jsonlog])('entries and their lines do not depend on the chunks', (layout) => {
  const text = layout([MESSAGE, 'checkpoint starting', MESSAGE]);
  function entriesIn(chunks) {
    const entries = [];
    const format = LOG_FORMATS.find((one) => one.writtenBy(text));
    const splitter = new EntrySplitter(format, (...entry) => entries.push(entry));
    for (const chunk of chunks) splitter.write(chunk);
    splitter.end();
    return entries;
  }
  expect(entriesIn([text])).toHaveLength(3);
  for (const size of [1, 7, 100])
    expect(entriesIn(text.match(new RegExp(`[\\s\\S]{1,${size}}`, 'g')))).toEqual(entriesIn([text]));
});
