import stripAnsi from 'strip-ansi';
import { HintcheckError } from '../errors.js';
import { enforceLimit, MAX_LINES } from '../limits.js';
import type { NumberedLines } from './source.js';

// What browsers and editors put into copied text. A pattern without the no-break space skips Latin-1 text.
const NO_BREAK_SPACE = '\u00a0';
const WIDE_STAND_IN = /[\u2002\u2007\u202f\u200b\ufeff]/g;
const INVISIBLE = '\u200b\ufeff';

/** A CRLF file that was converted once more ends its lines in CR CR LF. */
const LINE_END = /\r{0,2}\n|\r/;

export function splitLines(text: string): NumberedLines {
  enforceLimit('size', text.length);
  if (text.includes('\0')) {
    throw new HintcheckError('binary-input', 'the input is not text: it holds NUL bytes (save it as UTF-8)');
  }
  const plain = withoutStandIns(text.includes('\x1b') ? stripAnsi(text) : text);
  if (plain.trim() === '') throw new HintcheckError('empty-input', 'the input is empty');
  const lines = plain.split(plain.includes('\r') ? LINE_END : '\n', MAX_LINES + 1);
  enforceLimit('lines', lines.length);
  return { lines, numbers: lines.map((_, at) => at + 1) };
}

function withoutStandIns(text: string): string {
  return text
    .replaceAll(NO_BREAK_SPACE, ' ')
    .replace(WIDE_STAND_IN, (standIn) => (INVISIBLE.includes(standIn) ? '' : ' '));
}
