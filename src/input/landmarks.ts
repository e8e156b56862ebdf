// What clients print around a result. Every test here takes a trimmed line.

/** The name of EXPLAIN's one column. Doris's manual prints it with stray underscores. */
export const COLUMN: string = String.raw`(?:QUERY PLAN|_?Explain_? String(?: ?\([\w ]{1,30}\))?)`;

const HEADER = new RegExp(`^"?${COLUMN}"?$`);
const RULER = /^[+|:┌├└╔╟╠╚╞╒╓╘╙]? ?:?[-─═]{3}[-─═+|: ┬┼┴╤╪╧╦╬╩╥╫╨┐┤┘╗╢╣╝╡╕╖╛╜]*$/;
const FENCE = /^(?:```|~~~|\{(?:code|noformat)\b|<\/?(?:pre|code)>)/;
const ELISION = /^(?:\.{3,20}|…{1,5})$/;
const RECORD = /^(?:[+┌├╔╟╠╞]?[-─═]\[ RECORD|\* Record|\*{3,40}) (?<number>\d{1,9})(?: \]|\. row|$)/;
const PSQL_ROW_COUNT = /^[(（](?<count>\d{1,9}) ?\p{L}[\p{L}\p{M} ]{0,20}[)）]$/u;
const MYSQL_ROW_COUNT = /^(?<count>\d{1,9}) rows? in set\b/;
const TIMING = /^\p{L}{1,12} ?[:：] ?[\d.,]{1,20}(?: ?(?:ms|мс|毫秒|ミリ秒)|s)(?: \(.{1,30}\))?$/u;
const ACKNOWLEDGEMENT = /^(?:Query OK\b|Database changed$|Bye$)/;

const PSQL_PROMPT = /^[\p{L}\d_[][\p{L}\d_@.:/[\]-]{0,80}(?<state>[=^(*'"$-])[*!?]?[#>](?: |$)/u;
const MYSQL_PROMPT = /^(?:mysql|mariadb|doris|starrocks)[^>]{0,80}>(?: |$)/i;
const MYSQL_CONTINUATION = /^(?:[-'"`]|\/\*)>(?: |$)/;

export function isHeader(text: string): boolean {
  return HEADER.test(text);
}

export function isRuler(text: string): boolean {
  return RULER.test(text);
}

/** Where someone left lines out. */
export function isElision(text: string): boolean {
  return ELISION.test(text);
}

export function isFence(text: string): boolean {
  return FENCE.test(text);
}

/** The number on the line that opens a record of psql's expanded display or of mysql's `\G`. */
export function recordNumber(text: string): number | undefined {
  const number = RECORD.exec(text)?.groups?.number;
  return number === undefined ? undefined : Number(number);
}

/** The number in a result's footer, in any language. */
export function rowCount(text: string): number | undefined {
  const count = (PSQL_ROW_COUNT.exec(text) ?? MYSQL_ROW_COUNT.exec(text))?.groups?.count;
  return count === undefined ? undefined : Number(count);
}

/** The prompt that a line starts with, unless it is mysql's `->`, which only its place tells from a plan's arrow. */
export function promptOf(text: string): string | undefined {
  return (PSQL_PROMPT.exec(text) ?? MYSQL_PROMPT.exec(text))?.[0];
}

/** The prompt of a line that goes on with the statement above it. */
export function continuationPromptOf(text: string): string | undefined {
  const psql = PSQL_PROMPT.exec(text);
  if (psql) return psql.groups?.state === '=' ? undefined : psql[0];
  return MYSQL_CONTINUATION.exec(text)?.[0];
}

export function isLandmark(text: string): boolean {
  return (
    isHeader(text) ||
    isRuler(text) ||
    isFence(text) ||
    TIMING.test(text) ||
    ACKNOWLEDGEMENT.test(text) ||
    (recordNumber(text) ?? rowCount(text) ?? promptOf(text)) !== undefined
  );
}
