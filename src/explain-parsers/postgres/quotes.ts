/** Where the quoted name or string literal that holds `from` closes, or -1. A doubled quote stays inside. */
export function closingQuote(text: string, quote: string, from: number): number {
  let at = text.indexOf(quote, from);
  while (at >= 0 && text[at + 1] === quote) at = text.indexOf(quote, at + 2);
  return at;
}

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

/** Makes a finder of the matches of `pattern` that stand outside quotes, where users' text cannot pass for syntax. */
export function outsideQuotes(pattern: RegExp): (text: string) => Iterable<RegExpExecArray> {
  const quotedOrWanted = new RegExp(`'[^']*'?|"[^"]*"?|${pattern.source}`, 'g');
  return function* (text) {
    for (const match of text.matchAll(quotedOrWanted)) {
      if (text[match.index] !== "'" && text[match.index] !== '"') yield match;
    }
  };
}

export function unquote(name: string): string {
  // replaceAll runs out of memory on a line of millions of quotes.
  return name.startsWith('"') ? name.slice(1, -1).split('""').join('"') : name;
}
