/** By the name of the grammar that reads them. */
export const EXTENSIONS = {
  java: ['java'],
  kotlin: ['kt', 'kts'],
  python: ['py'],
  tsx: ['js', 'jsx', 'mjs', 'cjs', 'tsx'],
  typescript: ['ts', 'mts', 'cts'],
  go: ['go'],
  rust: ['rs'],
  'c-sharp': ['cs'],
  php: ['php'],
  ruby: ['rb', 'rake'],
} as const;

export type GrammarName = keyof typeof EXTENSIONS;

export const CODE_FILES = new RegExp(`\\.(?:${Object.values(EXTENSIONS).flat().join('|')})$`, 'i');

export function grammarOf(path: string): GrammarName {
  const extension = path.slice(path.lastIndexOf('.') + 1).toLowerCase();
  return Object.entries(EXTENSIONS).find(([, all]) => all.some((one) => one === extension))?.[0] as GrammarName;
}
