import { isBoundary } from '../boundary.js';
import { fieldValue } from '../cells.js';
import { COLUMN } from '../landmarks.js';
import { indentOf, lineAt, type NumberedLines, numberAt, occurrences, type Parsed, SourceBuilder } from '../source.js';
import { documentFormat, withoutBreakMark } from '../structured.js';
import { type ResultSet, withFooter } from './framing.js';
import { pastHeader } from './header.js';
import { peeker } from './opening.js';

/** Unaligned and CSV, the expanded display puts the column's name before the value's first line. */
const LABEL = new RegExp(`^(?<margin> *)${COLUMN}[|,](?! )`);
const CAN_OPEN = /^ *"?(?:[[{]|- |Query Text)/;
const YAML_KEY = /^(?:Plan|Planning|Planning Time|Execution Time|Triggers|JIT|Settings|Query \w+):/;

/** A JSON or YAML plan, bare, under psql's header, or as one quoted CSV field. */
export function readDocument(source: NumberedLines, at: number): Parsed<ResultSet> | undefined {
  const start = pastHeader(source, at);
  const first = lineAt(source, start).replace(LABEL, '$<margin>');
  if (!CAN_OPEN.test(first)) return undefined;
  const quoted = first.trimStart().startsWith('"');
  const valueAt = (index: number): string => (index === start ? first : lineAt(source, index));
  const format = documentFormat(peeker(source, start, (index) => valueAt(index).replace(/^ *"(?=[[{-])/, '')));
  if (!format) return undefined;

  const ends = quoted ? fieldEnd() : { json: jsonEnd, yaml: yamlEnd }[format](first);
  const rows = new SourceBuilder();
  let end = start;
  for (; end < source.lines.length; end++) {
    const line = withoutBreakMark(valueAt(end));
    const place = ends(line);
    if (end > start && (place === 'past' || endsAtBoundary(line))) break;
    rows.add(line, numberAt(source, end));
    if (place === 'last') return withFooter(source, end + 1, { rows: quoted ? unquoteField(rows) : rows });
  }
  return withFooter(source, end, { rows });
}

/** Takes a document's lines one by one, and says where each stands in it. */
type EndFinder = (line: string) => 'inside' | 'last' | 'past';

function endsAtBoundary(line: string): boolean {
  const text = line.trim();
  return !text.startsWith('"') && isBoundary(text);
}

function fieldEnd(): EndFinder {
  let quotes = 0;
  return (line) => {
    quotes += occurrences(line, '"');
    return quotes % 2 === 0 ? 'last' : 'inside';
  };
}

function jsonEnd(): EndFinder {
  const depthAfter = jsonDepth();
  return (line) => (depthAfter(line) > 0 ? 'inside' : 'last');
}

/** Takes JSON line by line, and says how many brackets are open after each. */
export function jsonDepth(): (line: string) => number {
  let depth = 0;
  return (line) => {
    let inString = false;
    for (let column = indentOf(line); column < line.length; column++) {
      const character = line[column];
      if (character === '"') inString = !inString;
      else if (inString) column += Number(character === '\\');
      else if (character === '[' || character === '{') depth++;
      else if (character === ']' || character === '}') depth--;
    }
    return depth;
  };
}

function yamlEnd(first: string): EndFinder {
  const margin = indentOf(first);
  const isList = first.trimStart().startsWith('-');
  return (line) => {
    const indent = indentOf(line);
    if (indent > margin || indent === line.length) return 'inside';
    return !isList && YAML_KEY.test(line.slice(indent)) && !line.includes('Query Text') ? 'inside' : 'past';
  };
}

function unquoteField(rows: NumberedLines): NumberedLines {
  const margin = ' '.repeat(indentOf(lineAt(rows, 0)));
  return { lines: (margin + fieldValue(rows.lines.join('\n').trim())).split('\n'), numbers: rows.numbers };
}
