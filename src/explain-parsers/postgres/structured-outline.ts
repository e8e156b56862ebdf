import { HintcheckError } from '../../errors.js';
import { enforceLimit } from '../../limits.js';
import type { PlanText } from '../plan-text.js';
import { cutAtEnd } from './damage.js';
import { isFields, NODE_TYPE, type NodeFields } from './document.js';
import { readJson } from './json.js';
import { type Branch, isLabel, type PlanOutline } from './outline.js';
import { detailsOf, headOf, print } from './structured-lines.js';
import { readYaml } from './yaml.js';

const OPENING_LINES = 8;
const OPENING_LENGTH = 200;
const FIRST_KEY = '(?:Plan|Query Text|Node Type)';
const JSON_OPENING = /^(?:\[\s*)?\{\s*"/;
const JSON_PLAN = /"(?:Plan|Node Type)"\s*:/;
const YAML_OPENING = new RegExp(`^(?:- +)?${FIRST_KEY}:(?: +"| *\n)`);

function openingOf({ lines }: PlanText): string {
  const first = lines.slice(0, OPENING_LINES);
  return `${first
    .map((line) => line.trimStart().slice(0, OPENING_LENGTH))
    .join('\n')
    .trimStart()}\n`;
}

export function isStructured(text: PlanText): boolean {
  const opening = openingOf(text);
  return JSON_OPENING.test(opening) ? text.lines.some((line) => JSON_PLAN.test(line)) : YAML_OPENING.test(opening);
}

export function outlineOfStructured(text: PlanText): PlanOutline {
  const {
    value,
    keyLines,
    notes: trailing,
    incomplete,
  } = JSON_OPENING.test(openingOf(text)) ? readJson(text) : readYaml(text);
  const firstLine = text.numbers[0] as number;
  const lineOf = (key: string): number => keyLines.take(key) ?? firstLine;

  function branchOf(node: NodeFields, depth: number): Branch {
    enforceLimit('nesting', depth, firstLine);
    // A plan that was stored as jsonb has its keys sorted, and so its inputs ahead of its type.
    const keys = Object.keys(node);
    const ownLine = keys.indexOf(NODE_TYPE) < keys.indexOf('Plans') ? lineOf(NODE_TYPE) : undefined;
    const children: Branch[] = [];
    for (const child of nodesIn(node.Plans)) children.push(labelled(child, branchOf(child, depth + 1)));
    return {
      line: ownLine ?? lineOf(NODE_TYPE),
      head: headOf(node),
      details: detailsOf(node),
      children,
      isLabel: false,
    };
  }

  const statements = [value].flat().filter(isFields);
  const [root, ...others] = nodesIn(statements.map((statement) => statement.Plan ?? statement)).map((node) =>
    branchOf(node, 1),
  );
  if (!root) throw new HintcheckError('not-a-plan', 'the plan holds no operator', { line: firstLine });
  const notes = statements
    .flatMap(footersOf)
    .map(([key, field]) => ({ line: lineOf(key), text: `${key}: ${print(field)}` }));
  const roots = [root, ...others] as const;
  return {
    roots,
    notes: [...notes, ...trailing],
    incomplete: incomplete ?? cutAtEnd(roots, text.numbers.at(-1) as number),
  };
}

function nodesIn(list: unknown): NodeFields[] {
  return Array.isArray(list) ? list.filter((node) => isFields(node) && NODE_TYPE in node) : [];
}

/** The text form gives a subplan a line of its own, above its top operator. */
function labelled(node: NodeFields, branch: Branch): Branch {
  if (!('Subplan Name' in node)) return branch;
  const name = print(node['Subplan Name']);
  const head = isLabel(name) ? name : `${print(node['Parent Relationship'])} ${name}`;
  return { line: branch.line, head, details: [], children: [branch], isLabel: true };
}

function footersOf(statement: NodeFields): [key: string, value: unknown][] {
  if (NODE_TYPE in statement) return [];
  const footers = Object.entries(statement).filter(([key]) => key !== 'Plan');
  // Greenplum 6 names its optimizer among the settings.
  const { Settings: settings } = statement;
  return isFields(settings) && 'Optimizer' in settings ? [...footers, ['Optimizer', settings.Optimizer]] : footers;
}
