/** Without the fields that are undefined, which facts leave out. */
export function present<T extends object>(fields: T): Partial<T> {
  const known: Partial<T> = {};
  for (const key in fields) if (fields[key] !== undefined) known[key] = fields[key];
  return known;
}
