import { parseXml, XmlComment, type XmlElement, XmlError } from '@rgrove/parse-xml';
import { HintcheckError } from '../../errors.js';
import { enforceLimit } from '../../limits.js';
import type { Span } from '../../sql/lexer.js';
import type { Comment } from '../../sql/types.js';
import { elementsOf, type Mapper, readingsOf } from './dynamic-sql.js';
import { type Assembly, assemble } from './pieces.js';

/** A `<select>`, `<insert>`, `<update>`, `<delete>` or `<selectKey>`. Its span is the element's. */
export interface MappedStatement extends Span {
  readonly id: string;
  /** The SQL that it can become: as many texts as it takes to show each alternative once. */
  readonly readings: readonly Assembly[];
  /** The XML comments directly inside it. */
  readonly comments: readonly Comment[];
}

const STATEMENTS: ReadonlySet<string> = new Set(['select', 'insert', 'update', 'delete']);

/** Undefined for XML that is no mapper. */
export function readMapper(xml: string): MappedStatement[] | undefined {
  const root = rootOf(xml);
  if (root?.name !== 'mapper') return undefined;
  const fragments = elementsOf(root)
    .filter(({ name }) => name === 'sql')
    .flatMap((fragment) => {
      const { id } = fragment.attributes;
      return [`${id}`, `${root.attributes.namespace}.${id}`].map((name) => [name, fragment] as const);
    });
  const mapper = { xml, fragments: new Map(fragments) };
  return elementsOf(root)
    .filter(({ name }) => STATEMENTS.has(name))
    .flatMap((element) => {
      const { id = element.name, databaseId } = element.attributes;
      const name = databaseId ? `${id}.${databaseId}` : id;
      const keys = elementsOf(element).filter((child) => child.name === 'selectKey');
      return [statementOf(name, element, mapper), ...keys.map((key) => statementOf(`${name}.selectKey`, key, mapper))];
    });
}

function rootOf(xml: string): XmlElement | null {
  try {
    return parseXml(xml, { includeOffsets: true, preserveCdata: true, preserveComments: true }).root;
  } catch (error) {
    // The parser recurses, so nesting far past the limit ends its stack.
    if (error instanceof RangeError) enforceLimit('mapperNesting', Number.POSITIVE_INFINITY);
    if (!(error instanceof XmlError)) throw error;
    const reason = error.message.replace(/ \(line \d+, column \d+\).*/s, '');
    throw new HintcheckError('unreadable-file', `is not well-formed XML: ${reason}`, { line: error.line });
  }
}

function statementOf(id: string, element: XmlElement, mapper: Mapper): MappedStatement {
  const comments = element.children
    .filter((child) => child instanceof XmlComment)
    .map(({ start, end }) => ({ start, end, text: mapper.xml.slice(start, end) }));
  return { id, start: element.start, end: element.end, readings: readingsOf(element, mapper).map(assemble), comments };
}
