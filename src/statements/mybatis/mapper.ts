import { parseXml, XmlComment, type XmlElement, XmlError } from '@rgrove/parse-xml';
import { firstOfEach } from '../../collections.js';
import type { Dialect } from '../../dialects/index.js';
import { HintcheckError } from '../../errors.js';
import { readScript } from '../../hints/script.js';
import { enforceLimit } from '../../limits.js';
import { assemble } from '../assembly.js';
import type { FileSql, FoundStatement } from '../types.js';
import { elementsOf, type Mapper, readingsOf } from './dynamic-sql.js';

const STATEMENTS: ReadonlySet<string> = new Set(['select', 'insert', 'update', 'delete']);

/** Each `<select>`, `<insert>`, `<update>`, `<delete>` and `<selectKey>` is a statement. Other XML has none. */
export function readMapper(xml: string): FileSql {
  const root = xml.trim() === '' ? undefined : rootOf(xml);
  if (root?.name !== 'mapper') return { statements: () => [] };
  const fragments = elementsOf(root)
    .filter(({ name }) => name === 'sql')
    .flatMap((fragment) => {
      const { id } = fragment.attributes;
      return [`${id}`, `${root.attributes.namespace}.${id}`].map((name) => [name, fragment] as const);
    });
  const mapper = { xml, fragments: new Map(fragments) };
  const statements = elementsOf(root)
    .filter(({ name }) => STATEMENTS.has(name))
    .flatMap((element) => {
      const { id = element.name, databaseId } = element.attributes;
      const name = databaseId ? `${id}.${databaseId}` : id;
      const keys = elementsOf(element).filter((child) => child.name === 'selectKey');
      return [statementOf(name, element, mapper), ...keys.map((key) => statementOf(`${name}.selectKey`, key, mapper))];
    });
  return { statements: (dialect) => statements.map((statement) => statement(dialect)) };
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

function statementOf(name: string, element: XmlElement, mapper: Mapper): (dialect: Dialect) => FoundStatement {
  const inXml = element.children
    .filter((child) => child instanceof XmlComment)
    .map(({ start, end }) => ({ start, end, text: mapper.xml.slice(start, end) }));
  const texts = readingsOf(element, mapper).map(assemble);
  return (dialect) => {
    const variants = texts.flatMap((text) => readScript(text.sql, dialect).map((hinted) => ({ ...text, hinted })));
    const inSql = variants.flatMap(({ hinted, spanInFile }) =>
      hinted.statement.comments.map((comment) => ({ text: comment.text, ...spanInFile(comment) })),
    );
    return { name, start: element.start, variants, comments: firstOfEach([...inXml, ...inSql], ({ start }) => start) };
  };
}
