import { enforceLimit } from '../../limits.js';
import type { PlanText } from '../plan-text.js';
import { BROKEN_OFF, indentationLost } from './damage.js';
import { KeyLines, NODE_TYPE, operatorDepth, type PlanDocument } from './document.js';

/** An open list or mapping. */
interface YamlCollection {
  readonly column: number;
  readonly value: unknown[] | Record<string, unknown>;
}

const ITEM = /- +|-$/y;
/** Lines that the server always follows with more about the same operator. */
const MORE_DUE = /^\s*(?:-$|(?:- )?(?:Node Type|Parent Relationship|(?:Relation|CTE|Function) Name|Schema):)/;
/** The server's only flow style: a list of strings, for grouping sets. */
const NESTED_FLOW = /^(?:\{|\[\s*[^"\]\s])/;
const KEY = /(?<key>[^":]{1,200}):(?: +|$)/y;

/**
 * The server writes a sliver of YAML: one key or item a line, block style, scalars as in JSON. Reading just that is
 * far quicker than a general parser, and nests as deep as the limit allows without recursion.
 */
export function readYaml({ lines, numbers }: PlanText): PlanDocument {
  const keyLines = new KeyLines();
  const notes: { line: number; text: string }[] = [];
  const open: YamlCollection[] = [];
  let value: unknown;
  let operators = 0;
  let brokenLine: number | undefined;
  /** Fills the key or item that has no value yet. */
  let fill: ((inner: unknown) => void) | undefined = (inner) => {
    value = inner;
  };

  function blockAt<Value extends YamlCollection['value']>(column: number, fresh: Value, line: number): Value {
    if (fill && column > (open.at(-1)?.column ?? -1)) {
      fill(fresh);
      open.push({ column, value: fresh });
      enforceLimit('nesting', operatorDepth(open.length), line);
    }
    fill = undefined;
    while ((open.at(-1)?.column ?? -1) > column) open.pop();
    const block = open.at(-1);
    if (block?.column !== column || Array.isArray(block.value) !== Array.isArray(fresh)) throw indentationLost(line);
    return block.value as Value;
  }

  function readLine(text: string, line: number): void {
    let column = text.length - text.trimStart().length;
    for (ITEM.lastIndex = column; ITEM.test(text); column = ITEM.lastIndex) {
      const list = blockAt<unknown[]>(column, [], line);
      fill = (item) => list.push(item);
    }
    KEY.lastIndex = column;
    const key = KEY.exec(text)?.groups?.key;
    if (key !== undefined) {
      const fields = blockAt<Record<string, unknown>>(column, Object.create(null), line);
      fill = (field) => {
        fields[key] = field;
      };
      keyLines.add(key, line, Array.isArray(value) ? open.length - 1 : open.length);
      if (key === NODE_TYPE) enforceLimit('operators', ++operators, line);
      column = KEY.lastIndex;
    }
    const scalar = text.slice(column);
    if (scalar === '') return;
    const parsed = fill && parseScalar(scalar);
    if (parsed === undefined) {
      notes.push({ line, text: text.trim() });
      if (text.startsWith(' ')) brokenLine ??= line;
    } else fill?.(parsed);
    fill = undefined;
  }

  for (const [row, text] of lines.entries()) readLine(text.trimEnd(), numbers[row] as number);
  const lastRow = lines.findLastIndex((text) => text.trim() !== '');
  const last = numbers[lastRow] as number;
  const line = brokenLine ?? (MORE_DUE.test((lines[lastRow] as string).trimEnd()) ? last : undefined);
  const reason = line === last ? BROKEN_OFF : 'a line of the YAML cannot be read';
  return { value, keyLines, notes, incomplete: line === undefined ? undefined : { line, reason } };
}

function parseScalar(text: string): unknown {
  if (NESTED_FLOW.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
