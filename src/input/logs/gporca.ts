import { doubleQuoted } from '../../words.js';

const NOTATION = /^(?:Scan|Row|Join|JoinType)Hint:/;
const SCAN = /^ScanHint: (?<alias>.+)\[indexes:(?<indexes>\S*) types:(?<types>[\w,]+)\]$/;
const ROWS = /^RowHint: (?<aliases>.+) (?<operator>[#*+-])(?<amount>[\d.]+)$/;
const ORDER = /^JoinHint: ?(?<order>.+)$/;
const METHOD = /^JoinTypeHint: aliases:(?<aliases>.+) type:(?<type>\w+)$/;
const MAX_LENGTH = 5000;

/** GPORCA gathers a table's scan hints in one entry, and only these take the entry's indexes. */
const TAKES_INDEXES = /^(?:Index|IndexOnly|Bitmap)Scan$/;

export function isGporcaNotation(text: string): boolean {
  return NOTATION.test(text);
}

/** The hints, as a user writes them, that an entry of GPORCA's trace stands for. An unknown entry stays as it is. */
export function fromGporcaNotation(text: string): string[] {
  if (text.length > MAX_LENGTH) return [text];
  const { alias = '', indexes = '', types } = SCAN.exec(text)?.groups ?? {};
  if (types) {
    return types
      .split(',')
      .map((type) => `${type}(${words(TAKES_INDEXES.test(type) ? `${alias},${indexes}` : alias)})`);
  }
  const rows = ROWS.exec(text)?.groups;
  if (rows) return [`Rows(${words(rows.aliases)} ${rows.operator}${Number(rows.amount)})`];
  const method = METHOD.exec(text)?.groups;
  if (method) return [`${method.type?.replace(/NestedLoop(?:Join)?/, 'NestLoop')}(${words(method.aliases)})`];
  const order = ORDER.exec(text)?.groups?.order;
  return [order ? `Leading(${order})` : text];
}

function words(list = ''): string {
  return list
    .split(',')
    .filter(Boolean)
    .map((name) => (/[\s()"]/.test(name) ? doubleQuoted(name) : name))
    .join(' ');
}
