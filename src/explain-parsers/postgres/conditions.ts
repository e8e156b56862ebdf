import type { Conditions } from '../../plan/facts.js';
import type { PlanNode } from '../../plan/types.js';
import { outsideQuotes } from './quotes.js';

const KEYS = /^(?:Hash|Merge) Cond: +/;
const FILTER = /^(?:(?:Index|Recheck|TID) Cond|(?:(?:Join|One-Time|Segment|Cluster|Bitmap) )?Filter): +/;
// Greenplum 4 leaves out the brackets that would keep the AND of a CASE, or one beside an OR, off the top level.
const structureOf = outsideQuotes(/\(+|\)+|\b(?:AND|OR|CASE|END)\b/);
const BLOCK_WORDS: Readonly<Record<string, number>> = { CASE: 1, END: -1 };

export function readConditions({ details }: PlanNode): Conditions {
  // All three engines print the outer side's operand first.
  return { keys: conjunctsAfter(KEYS, details), keysFollowInputs: true, filters: conjunctsAfter(FILTER, details) };
}

function conjunctsAfter(label: RegExp, details: readonly string[]): string[] {
  const conditions = details.filter((detail) => label.test(detail)).map((detail) => detail.replace(label, ''));
  // GPORCA prints `Join Filter: true` where there is no condition.
  return [...new Set(conditions.flatMap(conjunctsOf))].filter((conjunct) => conjunct !== 'true');
}

function conjunctsOf(bracketed: string): string[] {
  const condition = unbracket(bracketed);
  const conjuncts: string[] = [];
  let start = 0;
  let depth = 0;
  for (const { 0: token, index } of structureOf(condition)) {
    const step = depthChange(token);
    if (step !== 0) depth += step;
    else if (depth === 0 && token === 'OR') return [condition];
    else if (depth === 0) {
      conjuncts.push(condition.slice(start, index));
      start = index + token.length;
    }
  }
  return [...conjuncts, condition.slice(start)].map((conjunct) => unbracket(conjunct.trim()));
}

/** Takes off a pair of brackets that spans the whole text. */
function unbracket(text: string): string {
  if (!text.startsWith('(')) return text;
  let depth = 0;
  for (const { 0: token, index } of structureOf(text)) {
    depth += depthChange(token);
    if (depth <= 0) return index + token.length === text.length ? text.slice(1, -1) : text;
  }
  return text;
}

function depthChange(token: string): number {
  if (token.startsWith('(')) return token.length;
  if (token.startsWith(')')) return -token.length;
  return BLOCK_WORDS[token] ?? 0;
}
