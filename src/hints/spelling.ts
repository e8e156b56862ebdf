import { distance } from 'fastest-levenshtein';
import { rewrite } from './edits.js';
import type { Hint } from './hint.js';
import type { Fix } from './types.js';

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

/** The hint with `meant` in place of `word`, which is given in lower case. */
export function respelled(hint: Hint, word: string, meant: string): Fix {
  const at = hint.text.toLowerCase().indexOf(word);
  return rewrite(hint, hint.text.slice(0, at) + meant + hint.text.slice(at + word.length), 'suggested');
}

function plain(word: string): string {
  return word.toLowerCase().replaceAll('_', '');
}
