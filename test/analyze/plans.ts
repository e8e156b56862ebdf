/** An operator's figures as EXPLAIN ANALYZE prints them. */
export const ran = (estimate: number, actual: number, ms: number, loops = 1, cost = 90) =>
  `(cost=0.00..${cost}.00 rows=${estimate} width=8) (actual time=0.010..${ms.toFixed(3)} rows=${actual} loops=${loops})`;

/** An operator with its details and inputs, indented as PostgreSQL does. */
export function op(head: string, ...below: string[]): string {
  const isInput = (text: string) => text.includes('(cost=');
  const lines = below.map((text) => {
    if (!isInput(text)) return `  ${text}`;
    return /^(?:SubPlan|InitPlan|CTE) (?!Scan)/.test(text)
      ? text.replace(/^/gm, '  ')
      : `  ->  ${text.replaceAll('\n', '\n      ')}`;
  });
  return [head, ...lines].join('\n');
}

export const motion = (kind: string, segments: number) =>
  `${kind} Motion ${segments}:${kind === 'Gather' ? 1 : segments}  (slice1; segments: ${segments})`;
