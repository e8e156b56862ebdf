import { mapStrings } from '../../collections.js';
import type { Place } from '../../problems/types.js';
import { SYMBOLS } from '../symbols.js';
import { screenOf } from '../terminal/screen.js';
import { treeLines } from '../terminal/tree.js';
import { oneLine, placeText, printable } from '../text.js';
import type { Entry, Note, RenderOptions, Report, Section } from '../types.js';

// Markup, and what hosts turn into links, mentions, formulas and emoji.
const MARKUP = /[\\`*_[\]<>|~&#!$@]|:(?=\S)|(?<=www)\./gi;

export function render({ outline }: Report, options: RenderOptions): string {
  const { tone, headline, engine, sections, drawing } = mapStrings({ ...outline, sources: [] }, printable);
  const blocks = [
    `### ${SYMBOLS[tone]} ${prose(headline)}${engine ? ` (${engine})` : ''}`,
    ...sections.flatMap(sectionBlocks),
    ...(options.tree && drawing ? [fenced(treeLines(drawing, screenOf({})).join('\n'), 'text')] : []),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function sectionBlocks({ title, entries = [], code }: Section): string[] {
  const body = [entries.map(entryItem).join('\n'), code ? fenced(code, 'sql') : ''].filter(Boolean);
  return title && body.length > 0 ? [`#### ${prose(title)}`, ...body] : body;
}

function entryItem({ tone, label, subject, message, place, notes = [] }: Entry): string {
  const head = [SYMBOLS[tone], `**${prose(label)}**`, subject && codeSpan(subject)].filter(Boolean).join(' ');
  return [`- ${head}: ${prose(message)}${placeSuffix(place)}`, ...notes.map(noteItem)].join('\n');
}

function noteItem({ label = 'check', text, place }: Note): string {
  return `  - ${label}: ${prose(text)}${placeSuffix(place)}`;
}

function placeSuffix(place: Place | undefined): string {
  return place ? ` (${codeSpan(placeText(place))})` : '';
}

function prose(text: string): string {
  return oneLine(text).replace(MARKUP, '\\$&');
}

/** More backticks than stand together anywhere in `text`. */
function ticksAround(text: string, least: number): string {
  const runs = text.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((most: number, run: string) => Math.max(most, run.length + 1), least));
}

function codeSpan(text: string): string {
  const ticks = ticksAround(text, 1);
  const pad = text.includes('`') ? ' ' : '';
  return `${ticks}${pad}${oneLine(text)}${pad}${ticks}`;
}

function fenced(text: string, language: string): string {
  const fence = ticksAround(text, 3);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}
