// Follows a file's code from top to bottom, as far as it builds strings from literals.
import type { Node } from 'web-tree-sitter';
import { enforceLimit } from '../../limits.js';
import { madeUpPiece } from '../assembly.js';
import { BUILDER_METHOD, HINT_SIGN } from '../markers.js';
import {
  concatenated,
  formatted,
  type HostCall,
  isFormat,
  listOf,
  noteBuilderHints,
  resultOf,
  takesNoSql,
} from './calls.js';
import { BRANCHING, type HostLanguage, type NodeRole } from './languages.js';
import { readLiteral, spanOf } from './literals.js';
import { type ValueMaker, VariableScope } from './scope.js';
import { callPartsOf, childrenOf, operatorOf, sidesOf, variableOf } from './syntax.js';
import { eitherOf, isHinted, type StringValue, unknownAt } from './text.js';

type Known = StringValue | undefined;

const APPENDS = /^(?:append(?:Line|ln|Format)?|push(?:_str)?|add|write(?:String)?|fprintf|<<)$/i;
/** A string that doubles itself again and again is given up past this. */
const MOST_PARTS = 10_000;
/** In a tagged template, a value after these is sent as a parameter. */
const BEFORE_VALUE = /(?:[=<>]|\b(?:limit|offset|like|ilike|between|any\s*\())\s*$/i;

/** Every string with a hint that the code builds, each after those that went into it. */
export function hintedStringsIn(root: Node, file: string, language: HostLanguage): StringValue[] {
  const evaluation = new Evaluation(root, file, language);
  evaluation.inScope(undefined, () => evaluation.children(root));
  return evaluation.hinted;
}

class Evaluation {
  readonly hinted: StringValue[] = [];
  private readonly roles: ReadonlyMap<string, NodeRole>;
  private readonly heredocs: ReadonlyMap<number, Node | undefined>;
  /** The variables that hold a hint. A function that names none, and has no hint itself, is skipped. */
  private readonly hintedNames = new Set<string>();
  /** Functions run after the scope that defines them, when its constants are known. */
  private deferred: (() => void)[] = [];
  private scope = new VariableScope();
  private owner?: string;
  private depth = 0;

  constructor(
    root: Node,
    private readonly file: string,
    private readonly language: HostLanguage,
  ) {
    const pairs = Object.entries(language.nodes).flatMap(([role, types]) =>
      types.split(' ').map((type) => [type, role as NodeRole] as const),
    );
    this.roles = new Map(pairs);
    const [openings = [], bodies = []] = this.roles.has('heredoc_beginning')
      ? ['heredoc_beginning', 'heredoc_body'].map((type) => root.descendantsOfType(type))
      : [];
    this.heredocs = new Map(openings.map(({ id }, index) => [id, bodies[index]]));
  }

  private readonly make: ValueMaker = (parts, from, extras) => {
    const kept = parts.length > MOST_PARTS ? [unknownAt({ start: 0, end: 0 })] : parts;
    const value = { parts: kept, from: from.filter((one) => one !== undefined), owner: this.owner, ...extras };
    if (isHinted(kept)) this.hinted.push(value);
    return value;
  };

  inScope(owner: string | undefined, run: () => void): void {
    const { scope, deferred, owner: outer } = this;
    Object.assign(this, { scope: new VariableScope(scope), deferred: [], owner });
    run();
    for (const later of this.deferred) later();
    Object.assign(this, { scope, deferred, owner: outer });
  }

  /** A node with one child, such as a parenthesis, has that child's value. */
  children(node: Node): Known {
    const values = childrenOf(node).map((child) => this.value(child));
    const isCast = /^(?:as|satisfies)_expression$/.test(node.type);
    return values.length === 1 || isCast
      ? values[0]
      : /^(?:composite_literal|array_creation_expression|keyword_argument|element_value_pair)$/.test(node.type)
        ? values.at(-1)
        : undefined;
  }

  private value(node: Node | null | undefined): Known {
    if (!node) return undefined;
    enforceLimit('codeNesting', ++this.depth);
    const { type } = node;
    const role = this.roles.get(type);
    const value = role
      ? this[role](node)
      : BRANCHING.test(type)
        ? this.branch(node)
        : type === 'heredoc_body'
          ? undefined
          : this.children(node);
    if (value && type === 'expression_statement' && this.language.docstrings) value.fate ??= 'message';
    this.depth--;
    return value;
  }

  private string(node: Node): Known {
    const isTagged =
      node.type === 'template_string' &&
      node.parent?.type !== 'arguments' &&
      /[\w>]/.test(this.file[node.startIndex - 1] ?? '');
    const from: Known[] = [];
    let [before, parameters] = ['', 0];
    const parts = readLiteral(this.file, node, this.language, this.heredocs.get(node.id)).flatMap((part) => {
      if (!('expression' in part)) {
        before = part.text;
        return part;
      }
      const value = typeof part.expression === 'string' ? this.scope.get(part.expression) : this.value(part.expression);
      if (isTagged && BEFORE_VALUE.test(before.slice(-20))) return madeUpPiece(`$${++parameters}`, part);
      from.push(value);
      return value && !value.items ? value.parts : unknownAt(part);
    });
    return this.make(parts, from);
  }

  private adjacent(node: Node): Known {
    return concatenated(
      childrenOf(node).map((child) => this.value(child)),
      spanOf(node),
      this.make,
    );
  }

  private binary(node: Node): Known {
    const operands: (Node | undefined)[] = [];
    let left: Node | undefined = node;
    // A chain is as deep as it is long, so it is walked in a loop.
    for (; left?.type === node.type && operatorOf(left) === this.language.concatenation; left = sidesOf(left)[0])
      operands.push(sidesOf(left)[1]);
    if (operands.length > 0)
      return concatenated(
        [left, ...operands.reverse()].map((one) => this.value(one)),
        spanOf(node),
        this.make,
      );
    const [first, second] = sidesOf(node);
    const [one, other, operator] = [this.value(first), this.value(second), operatorOf(node)];
    if (operator === '<<' && (one || other)) return this.append(first, one, other, node);
    if (operator === '%' && one) return formatted(one, other?.items ?? [other], { named: () => undefined }, this.make);
    for (const compared of /^[=!]==?$/.test(operator) ? [one, other] : []) if (compared) compared.fate ??= 'message';
    // The grammar takes the tagged template of sql<T>`…` for a comparison.
    return operator === '>' ? other : undefined;
  }

  private name(node: Node): Known {
    return this.scope.get(variableOf(node));
  }

  private member(node: Node): Known {
    const object = childrenOf(node)[0];
    if (object && this.roles.get(object.type) !== 'name') this.value(object);
    return this.name(node);
  }

  private list(node: Node): Known {
    return listOf(
      childrenOf(node).map((child) => this.value(child)),
      spanOf(node),
      this.make,
    );
  }

  private assignment(node: Node): Known {
    const [target, source] = sidesOf(node);
    const [name, outer] = [target ? variableOf(target) : '', this.owner];
    this.owner ??= /^[\w.]+$/.test(name) ? name : undefined;
    const given = this.value(source);
    const isAppend = operatorOf(node) === `${this.language.concatenation}=`;
    const isEmptyBuilder = !source && /\bstrings\.Builder$|\bbytes\.Buffer$/.test(node.text);
    if (isAppend) this.append(target, this.scope.get(name), given, node);
    else this.set(name, isEmptyBuilder ? this.make([], [], { isBuilder: true }) : given);
    this.owner = outer;
    return undefined;
  }

  private set(name: string, value: Known): void {
    if (value && isHinted(value.parts)) this.hintedNames.add(name.slice(name.lastIndexOf('.') + 1));
    this.scope.set(name, value);
  }

  /** Adds to a string, a builder or a list. Text that is added to an unknown one has unknown text on both sides. */
  private append(target: Node | undefined, old: Known, added: Known, node: Node): Known {
    const span = spanOf(node);
    const value = old?.items
      ? listOf([...old.items, added], span, this.make)
      : concatenated(old ? [old, added] : [undefined, added, undefined], span, this.make);
    let base = target;
    while (base && (this.roles.get(base.type) === 'call' || operatorOf(base) === '<<'))
      base = callPartsOf(base, this.roles).receiver ?? (operatorOf(base) ? sidesOf(base)[0] : undefined);
    if (value) this.set(base ? variableOf(base) : 'this', value);
    return value;
  }

  private call(node: Node): Known {
    const { name, callee, receiver, args, blocks } = callPartsOf(node, this.roles);
    const subject = receiver ? this.value(receiver) : APPENDS.test(name) ? this.scope.get('this') : undefined;
    const values = args.map((argument) => this.value(argument));
    const named = (key: string): Known =>
      values[args.findIndex(({ text }) => new RegExp(`^${key}\\s*=`).test(text))] ?? this.scope.get(key);
    const call: HostCall = { ...spanOf(node), name, callee, receiver: subject, args: values, named };
    if (name === 'buildString') return this.built(blocks[0]);
    for (const block of blocks) this.value(block);

    // Go has `fmt.Fprintf(&b, …)` and `append(list, …)`.
    const isFirstTarget = /^fprintf$/i.test(name) || (name === 'append' && !receiver && values[0]?.items !== undefined);
    const [target, old, first, ...rest] = isFirstTarget ? [args[0], ...values] : [receiver, subject, ...values];
    if (APPENDS.test(name) && (old || (first && isHinted(first.parts)))) {
      const text = first && isFormat(call) ? formatted(first, rest, call, this.make) : first;
      const line = /line|ln$/i.test(name) ? [this.make([madeUpPiece('\n', call)], [])] : [];
      return this.append(
        target as Node | undefined,
        old,
        line.length > 0 ? concatenated([text, ...line], call, this.make) : text,
        node,
      );
    }
    noteBuilderHints(call, this.make);
    const result = takesNoSql(call) ? undefined : resultOf(call, this.make);
    for (const [index, value] of result ? [] : values.entries()) {
      if (value && takesNoSql(call)) value.fate ??= 'message';
      else if (value?.isBuilder) this.append(args[index], value, undefined, node);
      else if (value) value.fate = 'passed';
    }
    // A tag makes a query of its template, which can go into another.
    return result ?? (args[0]?.type === 'template_string' && args[0].parent?.id === node.id ? values[0] : undefined);
  }

  /** Kotlin's `buildString { append(…) }`. */
  private built(block: Node | undefined): Known {
    this.scope.set('this', this.make([], [], { isBuilder: true }));
    for (const lambda of block ? childrenOf(block) : []) this.children(lambda);
    const value = this.scope.get('this');
    this.scope.set('this', undefined);
    return value && this.make(value.parts, [value]);
  }

  private arm(node: Node, run: () => Known): Known {
    const outer = this.scope;
    const arm = new VariableScope(outer);
    this.scope = arm;
    const value = run();
    this.scope = outer;
    outer.absorb(arm, spanOf(node), this.make);
    return value;
  }

  private branch(node: Node): Known {
    const children = childrenOf(node);
    const values = children.map((child) => this.arm(child, () => this.value(child)));
    const conditionAt = node.type === 'conditional_expression' && this.language.docstrings ? 1 : 0;
    const arms = values.filter((_, index) => index !== conditionAt);
    if (!/^(?:ternary|conditional|if_expression)/.test(node.type) || !arms.some(Boolean)) return undefined;
    return this.make(
      eitherOf(
        arms.map((arm) => arm?.parts ?? [unknownAt(spanOf(node))]),
        spanOf(node),
      ),
      arms,
    );
  }

  private lambda(node: Node): Known {
    this.arm(node, () => {
      const names = this.hideParameters(node);
      this.children(node);
      for (const name of names) this.scope.own.delete(name);
      return undefined;
    });
    return undefined;
  }

  private hideParameters(node: Node): string[] {
    const parameters =
      childrenOf(node).find(({ type }) => type.includes('parameter')) ?? node.childForFieldName('parameter');
    const names = parameters?.text.match(/\$?\w+/g) ?? [];
    for (const name of names) this.scope.set(name, undefined);
    return names;
  }

  private function(node: Node): Known {
    const { scope } = this;
    this.deferred.push(() => {
      const code = node.text;
      if (
        !HINT_SIGN.test(code) &&
        !BUILDER_METHOD.test(code) &&
        ![...this.hintedNames].some((name) => code.includes(name))
      )
        return;
      this.scope = scope;
      this.inScope(node.childForFieldName('name')?.text, () => {
        this.hideParameters(node);
        this.children(node);
      });
    });
    return undefined;
  }

  private class(node: Node): Known {
    const outer = this.scope;
    this.scope = new VariableScope(outer);
    this.children(node);
    for (const [name, value] of this.scope.own) outer.set(`${node.childForFieldName('name')?.text}.${name}`, value);
    this.scope = outer;
    return undefined;
  }
}
