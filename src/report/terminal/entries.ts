import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import type { Place } from '../../problems/types.js';
import { SYMBOLS } from '../symbols.js';
import { oneLine, placeText } from '../text.js';
import type { Entry, Excerpt, Note } from '../types.js';
import { GAP, padded, type Screen, widest } from './screen.js';

const REMEDIES: readonly Note['label'][] = ['fix', 'hint', 'next'];

/** Entries stand in columns where all of them fit; otherwise each message goes below its hint. */
export function entryLines(entries: readonly Entry[], screen: Screen): string[] {
  const labelWidth = widest(entries.map(labelOf));
  const indent = labelWidth + GAP.length;
  const table = columns(entries.map((entry) => cellsOf(entry, screen)));
  const tabular = indent + widest(table) <= screen.width && !entries.some(({ excerpt }) => excerpt);
  return entries.flatMap((entry, index) => {
    const body = [
      ...(tabular ? [table[index] ?? ''] : stacked(entry, indent, screen)),
      ...(entry.excerpt ? excerptLines(entry, entry.excerpt, indent, screen) : []),
      ...(entry.notes ?? []).flatMap((note) => noteLines(note, indent, screen)),
    ];
    const label = screen.tinted(entry.tone, padded(labelOf(entry), labelWidth)) + GAP;
    const lines = body.map((line, at) => (at === 0 ? label : ' '.repeat(indent)) + line);
    return entry.excerpt && index < entries.length - 1 ? [...lines, ''] : lines;
  });
}

function labelOf({ tone, label }: Entry): string {
  return `${SYMBOLS[tone]} ${label}`;
}

function cellsOf({ subject = '', message, place }: Entry, { paint }: Screen): [string, string, string] {
  return [paint.bold(oneLine(subject)), oneLine(message), place ? paint.dim(oneLine(placeText(place))) : ''];
}

function columns(rows: readonly (readonly string[])[]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => widest(rows.map((row) => row[column] ?? '')));
  const cell = (text: string, column: number): string => (widths[column] ? padded(text, widths[column]) + GAP : '');
  return rows.map((row) => row.map(cell).join('').trimEnd());
}

function stacked(entry: Entry, indent: number, screen: Screen): string[] {
  const [subject, message] = cellsOf(entry, screen);
  if (!subject) return located(message, entry.place, indent, screen);
  return [...located(subject, entry.place, indent, screen), ...screen.wrap(message, indent)];
}

function located(text: string, place: Place | undefined, indent: number, screen: Screen): string[] {
  return screen.wrap(place ? text + GAP + screen.paint.dim(oneLine(placeText(place))) : text, indent);
}

function noteLines({ label, text, place }: Note, indent: number, screen: Screen): string[] {
  const lead = label ? `${label}: ` : '- ';
  const lines = located(oneLine(text), place, indent + lead.length, screen);
  const painted = REMEDIES.includes(label) ? screen.paint.green(lead) : screen.paint.dim(lead);
  return lines.map((line, index) => (index === 0 ? painted : ' '.repeat(lead.length)) + line);
}

function excerptLines({ tone, place }: Entry, excerpt: Excerpt, indent: number, screen: Screen): string[] {
  const number = String(place?.line ?? '');
  const room = Math.max(1, screen.width - indent - `${number} │ `.length);
  const lead = truncate(oneLine(excerpt.lead), Math.ceil(room / 2), { position: 'start' });
  const focus = oneLine(excerpt.focus);
  const carets = '^'.repeat(Math.max(1, Math.min(stringWidth(focus), room - stringWidth(lead))));
  return [
    screen.paint.dim(`${number} │ `) + truncate(lead + focus + oneLine(excerpt.rest), room),
    screen.paint.dim(`${' '.repeat(number.length)} │ `) + ' '.repeat(stringWidth(lead)) + screen.tinted(tone, carets),
  ];
}
