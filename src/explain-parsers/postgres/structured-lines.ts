import { doubleQuoted } from '../../words.js';
import { isFields, NODE_TYPE, type NodeFields } from './document.js';

const AGGREGATES: ReadonlyMap<string, string> = new Map([
  ['Sorted', 'GroupAggregate'],
  ['Hashed', 'HashAggregate'],
  ['Mixed', 'MixedAggregate'],
]);
const OBJECT_KEYS = ['Relation Name', 'CTE Name', 'Function Name', 'Table Function Name', 'Tuplestore Name'];

/** The keys that the text form prints on the operator's own line, or shows by its layout. */
const HEAD_KEYS: ReadonlySet<string> = new Set([
  ...[NODE_TYPE, 'Plans', 'Parent Relationship', 'Subplan Name', 'Parallel Aware', 'Async Capable', 'Streaming'],
  ...['Strategy', 'Partial Mode', 'Join Type', 'Operation', 'Command', 'Scan Direction', 'Custom Plan Provider'],
  ...[...OBJECT_KEYS, 'Schema', 'Alias', 'Index Name', 'Senders', 'Receivers', 'Share ID', 'Slice ID'],
  ...['Startup Cost', 'Total Cost', 'Plan Rows', 'Plan Width'],
  ...['Actual Startup Time', 'Actual Total Time', 'Actual Rows', 'Actual Loops', 'Worker Number'],
]);
const DEEPEST_VALUE = 4;

/** The line that the text form prints for a node. */
export function headOf(node: NodeFields): string {
  return nameOf(node) + targetOf(node) + estimatesOf(node) + measurementsOf(node);
}

export function detailsOf(node: NodeFields): string[] {
  return Object.entries(node).flatMap(([key, value]) => {
    if (HEAD_KEYS.has(key)) return [];
    if (key === 'Workers' && Array.isArray(value)) return value.filter(isFields).map(workerLine);
    return [`${key}: ${print(value)}`];
  });
}

export function print(value: unknown, depth = 0): string {
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  if (depth > DEEPEST_VALUE) return '…';
  if (Array.isArray(value)) return value.map((item) => print(item, depth + 1)).join(', ');
  return Object.entries(value)
    .map(([key, field]) => `${key}: ${print(field, depth + 1)}`)
    .join('  ');
}

function workerLine(worker: NodeFields): string {
  const others = Object.fromEntries(Object.entries(worker).filter(([key]) => !HEAD_KEYS.has(key)));
  const parts = [`Worker ${print(worker['Worker Number'])}:`, actualsOf(worker), print(others)];
  return parts.filter((part) => part !== '').join('  ');
}

function nameOf(node: NodeFields): string {
  const mode = print(node['Partial Mode']);
  const words = [
    node['Parallel Aware'] === true && 'Parallel',
    node['Async Capable'] === true && 'Async',
    node.Streaming === true && 'Streaming',
    mode !== 'Simple' && mode,
    bareNameOf(node),
    node['Scan Direction'] === 'Backward' && 'Backward',
  ];
  return words.filter(Boolean).join(' ');
}

function bareNameOf(node: NodeFields): string {
  const type = print(node[NODE_TYPE]);
  const joinType = print(node['Join Type']);
  if (joinType !== '' && joinType !== 'Inner') return `${type.replace(/ Join$/, '')} ${joinType} Join`;
  if ('Senders' in node) return `${type} ${print(node.Senders)}:${print(node.Receivers)}`;
  if ('Share ID' in node) return `${type} (share slice:id ${print(node['Slice ID'] ?? 0)}:${print(node['Share ID'])})`;
  if ('Custom Plan Provider' in node) return `${type} (${print(node['Custom Plan Provider'])})`;
  const operation = print(node.Operation ?? 'Select');
  switch (type) {
    case 'Aggregate':
      return AGGREGATES.get(print(node.Strategy)) ?? type;
    case 'SetOp':
      return `${node.Strategy === 'Hashed' ? 'HashSetOp' : type} ${print(node.Command)}`;
    case 'ModifyTable':
      return operation;
    case 'Foreign Scan':
      return operation === 'Select' ? type : `Foreign ${operation}`;
    default:
      return type;
  }
}

function targetOf(node: NodeFields): string {
  const objectKey = OBJECT_KEYS.find((key) => key in node);
  const object = objectKey && quote(node[objectKey]);
  const alias = 'Alias' in node ? quote(node.Alias) : object;
  const index = 'Index Name' in node ? quote(node['Index Name']) : undefined;
  if (!object) return (alias ?? index) ? ` on ${alias ?? index}` : '';
  const schema = 'Schema' in node ? `${quote(node.Schema)}.` : '';
  return `${index ? ` using ${index}` : ''} on ${schema}${object}${alias === object ? '' : ` ${alias}`}`;
}

function quote(value: unknown): string {
  const name = print(value);
  return /^[a-z_][a-z\d_]*$/.test(name) && name !== 'on' ? name : doubleQuoted(name);
}

function estimatesOf(node: NodeFields): string {
  if (!('Total Cost' in node)) return '';
  const cost = `${fixed(node['Startup Cost'], 2)}..${fixed(node['Total Cost'], 2)}`;
  return `  (cost=${cost} rows=${fixed(node['Plan Rows'], 0)} width=${print(node['Plan Width'])})`;
}

function measurementsOf(node: NodeFields): string {
  if (node['Actual Loops'] === 0) return ' (never executed)';
  const actuals = actualsOf(node);
  return actuals && ` (${actuals})`;
}

function actualsOf(node: NodeFields): string {
  if (!('Actual Loops' in node)) return '';
  const range = `${fixed(node['Actual Startup Time'], 3)}..${fixed(node['Actual Total Time'], 3)}`;
  const time = 'Actual Total Time' in node ? `time=${range} ` : '';
  return `actual ${time}rows=${print(node['Actual Rows'])} loops=${print(node['Actual Loops'])}`;
}

/** toFixed turns to exponents from 1e21, where the server prints every digit. */
function fixed(value: unknown, decimals: number): string {
  if (typeof value !== 'number') return print(value);
  return value >= 1e21 && Number.isFinite(value) ? String(BigInt(value)) : value.toFixed(decimals);
}
