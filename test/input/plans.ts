import { readCaptures } from '../../src/input/index.js';
import type { Client } from './framings.js';

// Written in each engine's format, on a library's schema.

export const lines = (text: string) => text.replace(/^\n/, '').split('\n');

export const postgres = lines(`
Hash Join  (cost=12.50..88.10 rows=40 width=36)
  Hash Cond: (l.book_id = b."Id")
  ->  Index Scan using loans_due_idx on loans l  (cost=0.29..61.00 rows=900 width=8)
        Index Cond: (due > '2026-01-01'::date)
  ->  Hash  (cost=9.00..9.00 rows=280 width=32)
        ->  Seq Scan on "Bücher, alt" b  (cost=0.00..9.00 rows=280 width=32)
              Filter: ((shelf || 'x'::text) ~ '\\d'::text)
Planning Time: 0.210 ms
Execution Time: 1.004 ms`);

export const costsOff = lines(`
Nested Loop
  ->  Seq Scan on loans l
  ->  Index Scan using books_pkey on books b
        Index Cond: (id = l.book_id)`);

export const shape = lines(`
PhysicalResultSink
--hashJoin[INNER_JOIN broadcast] hashCondition=((loans.book_id = books.id)) otherCondition=()
----PhysicalOlapScan[loans]
----PhysicalOlapScan[books]`);

export const fragments = lines(`
PLAN FRAGMENT 0
 OUTPUT EXPRS:1: book_id | 4: title
  PARTITION: RANDOM

  RESULT SINK

  3:HASH JOIN
  |  join op: INNER JOIN (BROADCAST)
  |  equal join conjunct: 1: book_id = 3: id
  |
  |----2:EXCHANGE
  |
  0:OlapScanNode
     TABLE: loans
     PREDICATES: 2: note REGEXP '\\d, "x"'

PLAN FRAGMENT 1
 OUTPUT EXPRS:
  PARTITION: RANDOM

  STREAM DATA SINK
    EXCHANGE ID: 02
    UNPARTITIONED

  1:OlapScanNode
     TABLE: books
     cardinality=280`);

const hologres = lines(`
Gather  (cost=0.00..5.10 rows=10 width=8)
[id=3 dop=1 time=4/4/4ms rows=10(10/10/10) mem=1/1/1KB open=1/1/1ms get_next=3/3/3ms]
  ->  Seq Scan on loans  (cost=0.00..5.00 rows=10 width=8)
      [id=1 dop=2 time=2/1/1ms rows=10(6/5/4) mem=1/1/1KB open=0/0/0ms get_next=2/1/1ms]

ADVICE:
the table loans has no statistics

Query id:[1002]
======================cost======================
Total cost:[9] ms
- Lock query cost:[0] ms
====================resource====================
Memory: 2(1/1/1) MB`);

const logical = lines(`
- Output => [1:book_id]
    - HASH/INNER JOIN [1:book_id = 3:id] => [1:book_id]
        - SCAN [loans] => [1:book_id]
        - EXCHANGE(BROADCAST)
            - SCAN [books] => [3:id]`);

const stages = lines(`
========== PARSED PLAN (time: 1ms) ==========
UnboundResultSink[2] (  )
+--UnboundRelation ( id=RelationId#0, nameParts=loans )

========== OPTIMIZED PLAN (time: 2ms) ==========
PhysicalResultSink[9] ( outputExprs=[book_id#0] )
+--PhysicalOlapScan[loans]@0 ( stats=9 )`);

export const plans: Record<Exclude<Client, 'any'>, Record<string, string[]>> = {
  psql: { postgres, costsOff, hologres, 'one line': ['Seq Scan on loans'] },
  mysql: { shape, fragments, logical, stages, 'with a preamble': ['RESOURCE GROUP: default_wg', '', ...fragments] },
};

/** Readers work from relative columns, so neither the margin nor the blanks that end a line matter. */
function flush(plan: readonly string[]): string[] {
  const margin = Math.min(...plan.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return plan.map((line) => line.slice(margin).trimEnd());
}

export const plansIn = (text: string) => readCaptures(text).map(({ plan }) => plan && flush(plan.lines));

export function onlyCapture(...parts: (string | readonly string[])[]) {
  const [capture, ...others] = readCaptures(parts.flat().join('\n'));
  if (!capture || others.length > 0) throw new Error(`expected one capture, not ${capture ? others.length + 1 : 0}`);
  return capture;
}
