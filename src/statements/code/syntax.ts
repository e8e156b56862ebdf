// The parts of a node, which the grammars lay out alike but name differently.
import type { Node } from 'web-tree-sitter';
import type { NodeRole } from './language.js';

interface CallParts {
  readonly name: string;
  readonly callee: string;
  readonly receiver?: Node;
  readonly args: readonly Node[];
  /** What else stands in it, such as a trailing lambda. */
  readonly blocks: readonly Node[];
}

const ARGUMENTS = /(?<!type_)argument(?:s|_list)$|^token_tree$/;
/** Of a long chain of calls, only the end says what the last one is. */
const CALLEE_LENGTH = 80;

export function childrenOf(node: Node): Node[] {
  return node.namedChildren.filter(({ type }) => !type.includes('comment'));
}

export function operatorOf(node: Node): string {
  return node.childForFieldName('operator')?.text ?? '';
}

function field(node: Node, ...names: string[]): Node | undefined {
  return names.reduce<Node | undefined>((found, name) => found ?? node.childForFieldName(name) ?? undefined, undefined);
}

/** Left and right of an operator, or the variable and the value of a declaration. */
export function sidesOf(node: Node): [Node | undefined, Node | undefined] {
  const children = childrenOf(node).filter(({ type }) => type !== 'modifiers');
  const left = field(node, 'left', 'name', 'pattern') ?? children[0];
  const last = children.at(-1);
  const isValue = last?.id !== left?.id && last?.id !== field(node, 'type')?.id;
  return [left, field(node, 'right', 'value') ?? (isValue ? last : undefined)];
}

/** One spelling for `HINT`, `this.HINT` and `self::HINT`, and for `Sql.HINT` and `Sql::HINT`. */
export function variableOf(node: Node): string {
  const text = node.type === 'variable_declaration' ? (node.firstNamedChild?.text ?? '') : node.text;
  return text.replace(/::|->/g, '.').replace(/^&|^(?:\$?this|self|Self|static|cls)\./, '');
}

export function callPartsOf(node: Node, roles: ReadonlyMap<string, NodeRole>): CallParts {
  const children = childrenOf(node);
  const list = children.find(({ type }, index) => ARGUMENTS.test(type) || (type === 'template_string' && index > 0));
  const called =
    field(node, 'name', 'method', 'function', 'macro', 'type', 'constructor') ??
    children.find((child) => child !== list);
  const members = called && roles.get(called.type) === 'member' ? childrenOf(called) : undefined;
  const receiver = field(node, 'object', 'receiver', 'scope') ?? members?.[0];
  const name = (members?.at(-1) ?? called)?.text ?? '';
  const callee = node.text.slice(0, (called?.endIndex ?? 0) - node.startIndex).slice(-CALLEE_LENGTH);
  const isPlain = called && (members || /^[\w.:<>?!\\]+$/.test(name));
  return {
    name: name.replace(/<.*/s, ''),
    callee,
    receiver,
    args: !list ? [] : list.type === 'template_string' ? [list] : childrenOf(list),
    blocks: children.filter(({ id }) => id !== list?.id && id !== receiver?.id && !(isPlain && id === called.id)),
  };
}

/** What a chain such as `sql.append(a).append(b)` or `sql << a << b` starts from. */
export function baseOf(node: Node | undefined, roles: ReadonlyMap<string, NodeRole>): Node | undefined {
  let base = node;
  while (base && (roles.get(base.type) === 'call' || operatorOf(base) === '<<'))
    base = operatorOf(base) === '<<' ? sidesOf(base)[0] : callPartsOf(base, roles).receiver;
  return base;
}
