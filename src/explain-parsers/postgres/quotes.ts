/** Where the quoted name or string literal that holds `from` closes, or -1. A doubled quote stays inside. */
export function closingQuote(text: string, quote: string, from: number): number {
  let at = text.indexOf(quote, from);
  while (at >= 0 && text[at + 1] === quote) at = text.indexOf(quote, at + 2);
  return at;
}

const QUOTE = /['"]/g;

/** The quote that is still open at the end of `text`, if one is. */
export function openQuote(text: string, from = 0): string | undefined {
  let single = text.indexOf("'", from);
  let double = text.indexOf('"', from);
  while (single >= 0 || double >= 0) {
    const start = double < 0 || (single >= 0 && single < double) ? single : double;
    const quote = text.charAt(start);
    const end = closingQuote(text, quote, start + 1);
    if (end < 0) return quote;
    if (single >= 0 && single <= end) single = text.indexOf("'", end + 1);
    if (double >= 0 && double <= end) double = text.indexOf('"', end + 1);
  }
  return undefined;
}

/** `text` with whatever stands between quotes blotted out, so that it cannot pass for syntax. Offsets stay. */
export function blotQuoted(text: string): string {
  let blotted = '';
  let at = 0;
  QUOTE.lastIndex = 0;
  for (let opening = QUOTE.exec(text); opening; opening = QUOTE.exec(text)) {
    const start = opening.index + 1;
    const closing = closingQuote(text, opening[0], start);
    const end = closing < 0 ? text.length : closing;
    blotted += text.slice(at, start) + '_'.repeat(end - start);
    at = end;
    QUOTE.lastIndex = end + 1;
  }
  return blotted + text.slice(at);
}

export function unquote(name: string): string {
  return name.startsWith('"') ? name.slice(1, -1).replaceAll('""', '"') : name;
}
