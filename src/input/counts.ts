import { HintcheckError } from '../errors.js';

/** The size limit alone would let a file of tiny lines or entries fill the heap. */
const COUNTS = {
  lines: { most: 3_000_000, excess: '3,000,000 lines' },
  items: { most: 200_000, excess: '200,000 plans, statements or log entries' },
  otherLines: { most: 500_000, excess: '500,000 lines that belong to no plan' },
} as const;

export const MAX_LINES: number = COUNTS.lines.most;

export function enforceCount(count: keyof typeof COUNTS, value: number): void {
  const { most, excess } = COUNTS[count];
  if (value > most) throw new HintcheckError('limit-exceeded', `the input has more than the limit of ${excess}`);
}
