import { HintcheckError } from '../errors.js';
import { withoutUrlPasswords } from '../live/passwords.js';
import { oneLine, placeText, printable } from '../report/text.js';
import type { Place } from '../report/types.js';

/** One line on standard error. */
export function complain(message: string, place?: Place): void {
  const where = place ? `${placeText(place)}: ` : '';
  process.stderr.write(`hintcheck: ${oneLine(printable(withoutUrlPasswords(where) + withoutUrlPasswords(message)))}\n`);
}

export function usageError(message: string): HintcheckError {
  return new HintcheckError('usage', message);
}
