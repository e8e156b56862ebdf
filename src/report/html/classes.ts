export function classes(...names: readonly (string | false | undefined)[]): string {
  return names.filter(Boolean).join(' ');
}

/** A share from 0 to 1, for CSS. */
export function percent(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}
