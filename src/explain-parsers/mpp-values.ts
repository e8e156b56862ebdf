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
