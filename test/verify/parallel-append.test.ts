import { check } from './check.js';

const gathered = (first, second) => `Gather
  Workers Planned: 2
  ->  Parallel Append
        ->  Seq Scan on ${first}
        ->  Parallel Seq Scan on ${second}`;

check('postgres', [
  [
    'workers share the partitions of a table',
    '/*+ Parallel(a 2 hard) */ SELECT 1 FROM stops a',
    'satisfied',
    { after: gathered('stops_1 a_1', 'stops_2 a_2') },
  ],
  [
    'one worker runs a serial branch alone, though it has the alias of a parallel one',
    '/*+ Parallel(a 2 hard) */ SELECT 1 FROM stops a UNION ALL SELECT 1 FROM hubs a',
    'ignored:partly-applied',
    { after: gathered('stops_1 a', 'hubs a_1') },
  ],
]);
