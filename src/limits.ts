import { HintcheckError } from './errors.js';

const LIMITS = {
  size: { most: 64 * 1024 * 1024, excess: 'is larger than the limit of 64 MiB' },
  operators: { most: 200_000, excess: 'has more than the limit of 200,000 operators' },
  // The size alone would let a file of tiny lines, entries or tokens fill the heap.
  lines: { most: 3_000_000, excess: 'has more than the limit of 3,000,000 lines' },
  otherLines: { most: 500_000, excess: 'has more than the limit of 500,000 lines that belong to no plan' },
  items: { most: 200_000, excess: 'has more than the limit of 200,000 plans, statements, hints or log entries' },
  tokens: { most: 2_000_000, excess: 'has more than the limit of 2,000,000 SQL tokens' },
  hintComment: { most: 4_000_000, excess: 'has a hint comment longer than the limit of 4,000,000 characters' },
  nesting: { most: 2000, excess: 'is nested deeper than the limit of 2,000 levels' },
  codeNesting: { most: 500, excess: 'has code nested deeper than the limit of 500 levels' },
  mapperNesting: { most: 200, excess: 'has elements nested deeper than the limit of 200 levels' },
} as const;

export const MAX_INPUT_SIZE: number = LIMITS.size.most;

export const MAX_LINES: number = LIMITS.lines.most;

export function enforceLimit(limit: keyof typeof LIMITS, value: number, line?: number): void {
  const { most, excess } = LIMITS[limit];
  if (value > most) throw new HintcheckError('limit-exceeded', `the input ${excess}`, { line });
}
