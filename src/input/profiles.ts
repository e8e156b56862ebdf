import { type PlanText, sliceOf } from '../explain-parsers/plan-text.js';
import { profileOpenedAt, summaryOf } from '../explain-parsers/profiles/summary.js';
import { enforceLimit, MAX_LINES } from '../limits.js';
import { type NumberedLines, SourceBuilder } from './source.js';
import type { Capture } from './types.js';

/** mysql's batch mode and Doris's HTTP API write a whole profile on one line. */
const ON_ONE_LINE = /Summary:\\n\s+-\s+(?:Query|Profile)\s+ID:/;
/** A client's CSV export doubles every quote, also those of the statement and the topology. */
const OPENS_CSV_FIELD = /(?:^|,)"(?:Query|Summary):?\s*$/;
const ESCAPE = /\\(?:u(?<code>[\da-f]{4})|(?<letter>.))/gi;
const LETTERS: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '' };

/**
 * The query profiles in a text, and the lines ahead of the first. A profile runs up to the next one: its statement can
 * hold anything, so none of it is searched for a client's output.
 */
export function findProfiles(given: NumberedLines): { ahead: NumberedLines; profiles: Capture[] } {
  const source = given.lines.some(isOnOneLine) ? unescaped(given) : given;
  const starts: number[] = [];
  for (let at = 0; at < source.lines.length; at++) if (profileOpenedAt(source.lines, at)) starts.push(at);
  if (starts.length === 0) return { ahead: given, profiles: [] };
  const profiles = starts.map((start, index) => {
    const text = sliceOf(source, start, starts[index + 1]);
    const isInCsv = source === given && [start - 1, start].some((at) => OPENS_CSV_FIELD.test(source.lines[at] ?? ''));
    return captureOfProfile(isInCsv ? { ...text, lines: text.lines.map((line) => line.replaceAll('""', '"')) } : text);
  });
  return { ahead: sliceOf(source, 0, starts[0]), profiles };
}

function captureOfProfile(plan: PlanText): Capture {
  const { statement } = summaryOf(plan);
  return { plan, ...(statement && { echo: statement }), log: { entries: [], messages: [] } };
}

function isOnOneLine(line: string): boolean {
  return line.includes('Summary:\\n') && ON_ONE_LINE.test(line);
}

function unescaped({ lines, numbers }: NumberedLines): NumberedLines {
  const source = new SourceBuilder();
  for (const [at, line] of lines.entries()) {
    const text = isOnOneLine(line)
      ? line.replace(ESCAPE, (_, code, letter) =>
          code ? String.fromCharCode(Number.parseInt(code, 16)) : (LETTERS[letter] ?? letter),
        )
      : line;
    for (const part of text.split('\n', MAX_LINES + 1)) source.add(part, numbers[at] ?? 0);
    enforceLimit('lines', source.lines.length);
  }
  return source;
}
