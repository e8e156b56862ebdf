import { distance } from 'fastest-levenshtein';

const MAX_TYPOS = 2;

/** The candidate that `word` is probably a misspelling of; case and underscores do not count. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const wanted = plain(word);
  let best: string | undefined;
  let fewest = Math.min(MAX_TYPOS, Math.floor(wanted.length / 3)) + 1;
  for (const candidate of candidates) {
    const offered = plain(candidate);
    const typos = Math.abs(offered.length - wanted.length) < fewest ? distance(wanted, offered) : fewest;
    if (typos < fewest) [best, fewest] = [candidate, typos];
  }
  return best;
}

function plain(word: string): string {
  return word.toLowerCase().replaceAll('_', '');
}
