import { closest } from 'fastest-levenshtein';
import * as v from 'valibot';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { type ErrorCode, HintcheckError } from '../errors.js';
import { nearest } from '../hints/spelling.js';
import { listed } from '../words.js';

type YamlPath = readonly unknown[];

export interface YamlFile {
  readonly value: unknown;
  /** The line of the deepest of these keys that the file has. */
  lineOf(keys: YamlPath): number;
  /** The value, or an error with the line, the key and the nearest valid one. */
  validated<S extends v.GenericSchema>(schema: S): v.InferOutput<S>;
}

const SPECIAL_START = /^(?:BAD_ALIAS|TAG_RESOLVE_FAILED|BAD_DQ_ESCAPE)$/;
const QUOTING_ADVICE = 'put the value in single quotes: YAML reads * and ! at its start, and \\ in double quotes';
const TYPE_NAMES: Readonly<Record<string, string>> = {
  Array: 'a list',
  Object: 'a mapping',
  string: 'text',
  number: 'a number',
  boolean: 'true or false',
};

/** No message quotes the file's text, where a password may stand. */
export function readYaml(text: string, code: ErrorCode): YamlFile {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: 'silent' });
  const fail = (message: string, line: number): never => {
    throw new HintcheckError(code, message, { line });
  };
  const lineAt = (offset: number): number => Math.max(1, lineCounter.linePos(offset).line);
  const lineOf = (keys: YamlPath): number => lineAt(offsetOf(document, keys));

  const [flaw] = [...document.errors, ...document.warnings];
  if (flaw)
    fail(SPECIAL_START.test(flaw.code) ? QUOTING_ADVICE : `is not valid YAML: ${flaw.message}`, lineAt(flaw.pos[0]));
  visit(document, {
    Alias: (_, alias) => (alias.resolve(document) ? undefined : fail(QUOTING_ADVICE, lineAt(alias.range?.[0] ?? 0))),
  });
  const value = plainValueOf(document, (message) => fail(message, 1));

  function validated<S extends v.GenericSchema>(schema: S): v.InferOutput<S> {
    const result = v.safeParse(schema, value);
    if (result.success) return result.output;
    // A misspelt key also leaves the right one missing, and explains it.
    const issue = result.issues.find(isUnknownKey) ?? result.issues[0];
    const keys = issue.path?.map(({ key }) => key) ?? [];
    return fail(describe(issue, keys, schema), lineOf(keys));
  }
  return { value, lineOf, validated };
}

function plainValueOf(document: Document, fail: (message: string) => never): unknown {
  try {
    return document.toJS();
  } catch (error) {
    return fail(`is not valid YAML: ${error instanceof Error ? error.message : error}`);
  }
}

function offsetOf(document: Document, keys: YamlPath): number {
  if (keys.length === 0) return 0;
  const parent = document.getIn(keys.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === keys.at(-1))?.key
    : document.getIn(keys, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, keys.slice(0, -1));
}

function isUnknownKey({ expected }: v.BaseIssue<unknown>): boolean {
  return expected === 'never';
}

/** `"overrides[0].expect"`. */
function nameOf(keys: YamlPath): string {
  const path = keys.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('');
  return keys.length > 0 ? `"${path.slice(1)}"` : 'the file';
}

function describe(issue: v.BaseIssue<unknown>, keys: YamlPath, schema: v.GenericSchema): string {
  const [name, parent] = [nameOf(keys), keys.slice(0, -1)];
  if (isUnknownKey(issue)) {
    // valibot takes a list for a mapping of its indexes.
    if (Array.isArray(issue.path?.at(-1)?.input)) return `${nameOf(parent)} must be a mapping`;
    return `${name} is no key here${choicesFor(String(keys.at(-1)), keysAt(schema, parent))}`;
  }
  if (issue.input === undefined) return `${name} is missing`;
  if (issue.input === null) return `${name} has no value`;
  if (issue.kind === 'validation' || issue.message.startsWith('must ')) return `${name} ${issue.message}`;
  const options = issue.expected?.match(/(?<=")[\w-]+(?=")/g);
  if (options) return `${name} cannot be ${issue.received}${choicesFor(String(issue.input), options)}`;
  const types = (issue.expected?.match(/\w+/g) ?? []).map((type) => TYPE_NAMES[type] ?? type);
  return `${name} must be ${listed(types, 'or')}`;
}

export function choicesFor(word: string, choices: readonly string[]): string {
  const near = nearest(word, choices);
  return near ? `; did you mean "${near}"?` : `; the nearest is "${closest(word, choices)}", of ${listed(choices)}`;
}

interface Nesting {
  readonly wrapped?: Nesting;
  readonly item?: Nesting;
  readonly entries?: Readonly<Record<string, Nesting>>;
}

/** The keys that the schema allows in the mapping at `keys`. */
function keysAt(schema: object | undefined, keys: YamlPath): string[] {
  const { wrapped, item, entries = {} }: Nesting = schema ?? {};
  if (wrapped) return keysAt(wrapped, keys);
  return keys.length === 0 ? Object.keys(entries) : keysAt(item ?? entries[String(keys[0])], keys.slice(1));
}
