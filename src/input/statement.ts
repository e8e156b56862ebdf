import { formOpenedBy } from '../explain-parsers/index.js';
import { matchesAny } from '../explain-parsers/plan-text.js';
import { isBoundary } from './boundary.js';
import { cellAfter } from './forms.js';
import { continuationPromptOf, promptOf } from './landmarks.js';
import { lineAt, type NumberedLines, numberAt, type Parsed, SourceBuilder, textAt } from './source.js';

/** Prose starts with these words too, so each needs some of its syntax. */
const QUERY_OPENINGS = [
  /^(?:\/\*|--\+)/,
  /^(?:explain|desc|describe)(?:$| *\(| +\/\*| +(?:select|with|insert|update|delete|merge|create|execute|declare)\b)/i,
  /^(?:explain|desc|describe) +(?:analy[sz]e|verbose|costs|logical|tree|graph|(?:\w+ )?plan)\b(?!.*[:.]$)/i,
  /^\(*(?:select|SELECT)\b(?!.*:$)/,
  /^select +(?:\*|\/\*|.*\bfrom\b.*;$)/i,
  /^with(?:$| +recursive\b| +\S+(?: ?\([^()]*\))? +as\b *(?:\(|$|not\b|materialized\b))/i,
  /^(?:insert +(?:into|overwrite)|delete +from|merge +into|update +\S+(?: +\S+){0,2} +set)\b/i,
  /^(?:insert|update|delete) *\/\*|^UPDATE +\D/,
];
const SETTING = /^(?:set +(?:(?:session|local|global) +)?[\w.@]+ *(?:=|to\b)|load +'|(?:reset|use) +[\w.`]+ *;)/i;
const DEFINITION = /^(?:create +(?:or replace +)?(?:\w+ +)?(?:table|view|index)\b|prepare +\w+ *(?:\(|as\b))/i;
const OPENINGS = [...QUERY_OPENINGS, SETTING, DEFINITION];

const AUTO_EXPLAIN_LABEL = /^Query Text: /;
const TERMINATOR = /(?:;|\\[gG];?)(?: *--.{0,200})?$/;
const CLIENT_COMMAND = /^(?:\\|(?:quit|exit|source|tee)\b)/i;
const PROSE = /^(?:#{1,6} |Query Parameters: |[A-Z][a-z]*,? [a-z]{2,20} [a-z]{1,20} .{0,300}[.?!]$)|:$/;
/** No opening or terminator needs more of a line than this. */
const GLANCE = 500;

export function opensStatement(text: string): boolean {
  const start = text.slice(0, GLANCE);
  return AUTO_EXPLAIN_LABEL.test(start) || matchesAny(OPENINGS, start);
}

/** Whether a statement is one that has a plan, rather than one that prepares the session. */
export function isQuery(sql: string): boolean {
  const start = sql.trimStart().slice(0, GLANCE);
  return !SETTING.test(start) && !DEFINITION.test(start) && /\b(?:explain|select|insert|update|delete)\b/i.test(sql);
}

/** Reads a statement that was typed at a prompt, echoed, or pasted. */
export function readStatement(source: NumberedLines, at: number): Parsed<NumberedLines> | undefined {
  const text = textAt(source, at);
  const prefix = promptOf(text) ?? AUTO_EXPLAIN_LABEL.exec(text)?.[0];
  if (prefix === undefined) return opensStatement(text) ? statementFrom(source, at, lineAt(source, at)) : undefined;
  const typed = text.slice(prefix.length);
  return typed === '' || CLIENT_COMMAND.test(typed) ? undefined : statementFrom(source, at, typed);
}

/** Reads on from a statement's first line, which is given without what stood before it. */
export function statementFrom(source: NumberedLines, start: number, first: string): Parsed<NumberedLines> {
  const statement = new SourceBuilder();
  const oneLine = SETTING.test(first.trim().slice(0, GLANCE)) && !/[,=]$/.test(first.trim().slice(-1));
  const prompted = promptOf(textAt(source, start)) !== undefined;
  let inComment = false;
  let at = start;
  for (let line: string | undefined = first; line !== undefined; line = nextLine(source, at, prompted, inComment)) {
    const [opens, closes] = [line.lastIndexOf('/*'), line.lastIndexOf('*/')];
    if (opens !== closes) inComment = opens > closes;
    const ends = !inComment && (oneLine || TERMINATOR.test(line.trimEnd().slice(-GLANCE)));
    statement.add(ends ? line.trimEnd().replace(/\\[gG];?$/, ';') : line, numberAt(source, at++));
    if (ends) break;
  }
  return { value: statement, end: at };
}

function nextLine(source: NumberedLines, at: number, prompted: boolean, inComment: boolean): string | undefined {
  if (at >= source.lines.length) return undefined;
  const text = textAt(source, at);
  if (text === '') return '';
  const prompt = prompted ? continuationPromptOf(text) : undefined;
  if (prompt !== undefined) return text.slice(prompt.length);
  if (isBoundary(text) || formOpenedBy(text, cellAfter(source, at))) return undefined;
  const isProse = !inComment && text.length < GLANCE && !text.includes('--') && PROSE.test(text);
  return isProse ? undefined : lineAt(source, at);
}
