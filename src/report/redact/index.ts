import type { Span } from '../../sql/lexer.js';
import { mapStrings } from '../text.js';
import type { Source, Sources } from '../types.js';
import { literalsIn, quotedNames } from './literals.js';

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
  return masked(text, literalsIn(text, new Set(quotedNames(text))));
}

/** A result and the texts that it came from, with the literals of both masked. */
export function redactAll<T>(result: T, sources: Sources): { result: T; sources: Sources } {
  const texts = [...new Set(Object.values(sources))];
  const names = new Set(texts.flatMap(({ text }) => quotedNames(text)));
  const values = new Set<string>();
  const redacted = new Map<Source, Source>();
  for (const source of texts) {
    const spans = literalsIn(source.text, names);
    for (const { start, end } of spans) values.add(source.text.slice(start, end));
    redacted.set(source, { name: source.name, text: masked(source.text, spans) });
  }
  const change = (text: string, keys: readonly string[]): string => {
    if (CODE_FIELDS.has(keys.at(-1))) return masked(text, literalsIn(text, names));
    if (keys.some((key) => LITERAL_FREE_PARTS.has(key))) return text;
    return masked(
      text,
      literalsIn(text, names).filter((span) => isValue(text, span, values)),
    );
  };
  return {
    result: mapStrings(result, change),
    sources: Object.fromEntries(Object.entries(sources).map(([input, source]) => [input, redacted.get(source)])),
  };
}

/** A sentence also counts things and puts names in double quotes: those stay unless the input has them as values. */
function isValue(sentence: string, { start, end }: Span, values: ReadonlySet<string>): boolean {
  const text = sentence.slice(start, end);
  const nameOrCount = sentence[start - 1] !== "'" && /^[\p{L}\w.]+$/u.test(text);
  return !nameOrCount || values.has(text) || values.has(text.replace(/\.$/, ''));
}

function masked(text: string, spans: readonly Span[]): string {
  let shown = '';
  for (const { start, end } of spans) {
    shown += text.slice(shown.length, start);
    shown += text.slice(shown.length, end).replace(/[^\r\n]/g, '?');
  }
  return shown + text.slice(shown.length);
}
