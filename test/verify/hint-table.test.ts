import { expect, test } from 'vitest';
import { verify } from '../../src/index.js';

const PLAN = 'Index Scan using loans_pkey on loans l  (cost=0.29..8.30 rows=1 width=4)\n';
const LOG = 'LOG:  pg_hint_plan[qno=0x1]:';
const FOUND = `${LOG} post_parse_analyze_hook: hints from table: "IndexScan(l)": query_id="7", application name ="psql"\n`;
const MISSED = `${LOG} no match found in table:  application name = "psql", query_id="7"\n`;
const SYNTAX =
  'INFO:  pg_hint_plan: hint syntax error at or near "SeqScna(l)"\nDETAIL:  Unrecognized hint keyword "SeqScna".\n';

test.each([
  [{ after: MISSED + PLAN, hints: ['SeqScan(l)'] }, 'SeqScan(l) ignored no-matching-row'],
  [{ after: MISSED + PLAN, sql: '/*+ IndexScan(l) */ SELECT * FROM loans l' }, 'IndexScan(l) satisfied undefined'],
  [{ after: FOUND + PLAN, sql: '/*+ NoSeqScan(l) */ SELECT * FROM loans l' }, 'NoSeqScan(l) ignored overridden'],
  [{ after: FOUND + PLAN, hints: ['IndexScan(l)'] }, 'IndexScan(l) satisfied undefined'],
  [{ after: SYNTAX + PLAN }, 'SeqScna(l) invalid unknown-keyword'],
])("the log's word on the hint table: %j", (input, expected) => {
  const { hints } = verify({ ...input, dialect: 'postgres', engineVersion: 18 });
  expect(hints.map(({ text, verdict, cause }) => `${text} ${verdict} ${cause?.code}`)).toEqual([expected]);
});
