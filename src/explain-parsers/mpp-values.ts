// Names and numbers as Doris and StarRocks print them.

/** The last part of a dotted name, without its quotes. */
export function unqualified(name: string): string {
  const quote = name.at(-1);
  if (quote === '`' || quote === '"') return name.slice(name.lastIndexOf(quote, name.length - 2) + 1, -1);
  return name.slice(name.lastIndexOf('.') + 1);
}

/** Splits `table(other)`. Doris puts a rollup there, or in a shape plan an alias. */
export function splitBracketed(text: string): [name: string, bracketed?: string] {
  const open = text.endsWith(')') ? text.indexOf('(') : -1;
  return open > 0 ? [text.slice(0, open), text.slice(open + 1, -1)] : [text];
}

/** A number as Java prints it, with or without thousands separators; none for `?` or no text. */
export function numberIn(text: string | undefined): number | undefined {
  const value = Number.parseFloat(text?.replaceAll(',', '') ?? '');
  return Number.isFinite(value) ? value : undefined;
}

/** StarRocks writes `m` and `s` where Doris writes `min` and `sec`. */
const TIME_PART = /(?<amount>[\d.]+)(?<unit>ms|us|ns|h|m|s)/g;
const MILLISECONDS: Readonly<Record<string, number>> = { h: 3_600_000, m: 60_000, s: 1000, ms: 1, us: 1e-3, ns: 1e-6 };

/** Reads `12.5ms`, `1s190ms` and `1min14sec`. */
export function millisecondsIn(time: string): number {
  let total = 0;
  for (const { groups } of time.matchAll(TIME_PART)) {
    total += (numberIn(groups?.amount) ?? 0) * (MILLISECONDS[groups?.unit ?? ''] ?? 0);
  }
  return total;
}
