// FORMAT JSON and YAML, which come as one value of many lines.

const JSON_ALONE = /^(?:\[ ?)?\{?$/;
const JSON_OPENING = /^[[\s¶]{0,20}\{[\s¶]{0,20}"{1,2}(?:Plan|Query Text|QUERY PLAN)"/;
const YAML_OPENING = /^(?:- Plan:|(?:- )?Query Text: ".*")$/;
const YAML_SECOND = /^(?:Node Type|Plan|Query Parameters):/;

/** Takes off psql's mark for a line break inside a value. */
export function withoutBreakMark(line: string): string {
  return line.endsWith('+') || line.endsWith('↵') ? line.slice(0, -1).trimEnd() : line;
}

/** `textAt(n)` gives the document's nth line that is not blank, trimmed. */
export function documentFormat(textAt: (nth: number) => string): 'json' | 'yaml' | undefined {
  const cell = (nth: number): string => withoutBreakMark(textAt(nth));
  const first = cell(0);
  if (YAML_OPENING.test(first)) return YAML_SECOND.test(cell(1)) ? 'yaml' : undefined;
  const opening = JSON_ALONE.test(first) ? first + cell(1) + cell(2) : first;
  return JSON_OPENING.test(opening) ? 'json' : undefined;
}
