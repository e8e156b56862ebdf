import { mapStrings } from '../collections.js';
import type { SourceFile, SourceFiles } from '../source-file.js';
import type { Span } from '../sql/lexer.js';
import { literalsIn, quotedNames } from './literals.js';

const MASK = '?'.charCodeAt(0);

/** Fields of a result that hold SQL or hints. */
const CODE_FIELDS: ReadonlySet<string | undefined> = new Set([
  'text',
  'sql',
  'comment',
  'hint',
  'hints',
  'inferred',
  'fixed',
  'patch',
  'needed',
  'unseen',
  'removed',
]);
/** Parts of a result whose sentences quote no literal, and whose numbers are measurements. */
const LITERAL_FREE_PARTS: ReadonlySet<string> = new Set(['evidence', 'changes', 'shifts', 'findings', 'tree', 'trees']);

/** Masks the literals in SQL, a plan or a log. Every character keeps its line and column. */
export function redact(text: string): string {
  return masked(text, quotedNames([text]));
}

/** A result and the texts that it came from, with the literals of both masked. */
export function redactAll<T>(result: T, sources: SourceFiles): { result: T; sources: SourceFiles } {
  const redactor = redactorOf(sources);
  return { result: redactor.redact(result), sources: redactor.sources };
}

export interface Redactor {
  /** With their literals masked. */
  readonly sources: SourceFiles;
  /** Masks a result that came from them. */
  redact<T>(result: T): T;
}

export function redactorOf(sources: SourceFiles): Redactor {
  const texts = [...new Set(Object.values(sources))];
  const names = quotedNames(texts.map(({ text }) => text));
  const values = new Set<string>();
  const redactSource = ({ name, text }: SourceFile): SourceFile => {
    const remember = ({ start, end }: Span): boolean => {
      values.add(text.slice(start, end));
      return true;
    };
    return { name, text: masked(text, names, remember) };
  };
  const redacted = new Map(texts.map((source) => [source, redactSource(source)]));
  const change = (text: string, keys: readonly string[]): string => {
    if (CODE_FIELDS.has(keys.at(-1))) return masked(text, names);
    if (keys.some((key) => LITERAL_FREE_PARTS.has(key))) return text;
    return masked(text, names, (span) => isValue(text, span, values));
  };
  return {
    redact: (result) => mapStrings(result, change),
    sources: Object.fromEntries(Object.entries(sources).map(([input, source]) => [input, redacted.get(source)])),
  };
}

/** A sentence also counts things and puts names in double quotes: those stay unless the input has them as values. */
function isValue(sentence: string, { start, end }: Span, values: ReadonlySet<string>): boolean {
  const text = sentence.slice(start, end);
  const nameOrCount = sentence[start - 1] !== "'" && /^[\p{L}\w.]+$/u.test(text);
  return !nameOrCount || values.has(text) || values.has(text.replace(/\.$/, ''));
}

function masked(text: string, names: ReadonlySet<string>, isMasked: (span: Span) => boolean = () => true): string {
  const units = Buffer.from(text, 'utf16le');
  for (const span of literalsIn(text, names)) {
    if (!isMasked(span)) continue;
    for (let at = span.start; at < span.end; at++) {
      if (text[at] !== '\r' && text[at] !== '\n') units.writeUInt16LE(MASK, 2 * at);
    }
  }
  return units.toString('utf16le');
}
