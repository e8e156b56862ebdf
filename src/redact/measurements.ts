const LABELS = [
  'Buckets|Batches|Memory(?: Usage| used| wanted)?|Sort Method|Sort Space Used|Buffers|Heap Blocks|Heap Fetches|Hits',
  'Rows Removed by [A-Z][\\w ]{1,20}|Workers? \\w{1,20}|Index Searches|Subplans Removed|(?:Planning|Execution) [Tt]ime',
  '(?:Startup|Total) Cost|Plan (?:Rows|Width)|Actual (?:Startup Time|Total Time|Rows|Loops)|Hash (?:Buckets|Batches)',
  'Partitions selected|Number of partitions to scan|Rows out|Executor memory|EXCHANGE ID|OutPut Exchange [Ii]d',
  'cardinality',
].join('|');

/** The stretches of a plan whose numbers count or measure. None can reach into a condition. */
export const MEASUREMENTS: readonly RegExp[] = [
  /\((?:cost=[\w.+]{1,60}\.\.[\w.+]{1,60} |actual (?:time|rows)=)[\w .=+]{0,200}\)/,
  new RegExp(`\\b(?:${LABELS}) ?:(?: {0,2}[\\w.:/=]{1,40}){0,24}`),
  /\b(?:cardinality|avgRowSize|numNodes|partitions(?:Ratio)?|tablets?(?:Ratio)?|actualRows)=[\d.,/E-]{1,40}/,
  /\bEstimates: \{[\w .,:?]{0,200}\}/,
  /\[(?:id|split_count|dop|row_count|node_id)[=:][^\]\n'"]{0,999}\]/,
  /\b(?:PLAN FRAGMENT|InitPlan|SubPlan|Motion|segments:|slot|filter_id =) [\d:]+/,
  /\(\d+ rows?\)|\(out of \d+\)/,
  // An operator's id or a column's: `3:HASH JOIN`, `7: c_name`, `7 <-> [7: c_name, INT, true]`.
  /(?<![\w.])\d{1,6}(?::(?= ?[A-Za-z_])|(?= <-> \[))/,
];
