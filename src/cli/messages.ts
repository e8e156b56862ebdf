import { HintcheckError } from '../errors.js';
import { withoutUrlPasswords } from '../live/passwords.js';
import { EXIT } from '../problems/index.js';
import type { Place } from '../problems/types.js';
import { oneLine, placeText, printable } from '../report/text.js';

/** What a shell reports for Ctrl-C. */
const EXIT_ON_INTERRUPT = 130;

/** One line on standard error. */
export function complain(message: string, place?: Place): void {
  const where = place ? `${placeText(place)}: ` : '';
  process.stderr.write(`hintcheck: ${oneLine(printable(withoutUrlPasswords(where) + withoutUrlPasswords(message)))}\n`);
}

/** Says why there is no result, and sets the exit code. */
export function giveUp(error: unknown, message: string, place?: Place): void {
  complain(message, place);
  const isInterrupt = error instanceof HintcheckError && error.code === 'interrupted';
  process.exitCode = isInterrupt ? EXIT_ON_INTERRUPT : EXIT.unchecked;
}
