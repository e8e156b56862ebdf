import { fixOf, replacing } from '../edits.js';
import { invalid } from '../hint.js';
import { eachHint, type Rule } from './rule.js';

/** What a Chinese or Japanese input method types for the signs that hints are made of. */
const FULL_WIDTH: Readonly<Record<string, string>> = {
  '（': '(',
  '）': ')',
  '【': '[',
  '】': ']',
  '［': '[',
  '］': ']',
  '｛': '{',
  '｝': '}',
  '，': ',',
  '＝': '=',
  '｜': '|',
  '＃': '#',
};
const SIGN = new RegExp(`[${Object.keys(FULL_WIDTH).join('')}]`);
const SIGN_OR_QUOTED = new RegExp(`'[^']*'|"[^"]*"|\`[^\`]*\`|${SIGN.source}`, 'g');

/** Every engine takes a character beyond ASCII for a letter, so one of these may also be part of a real name. */
export const plainPunctuation: Rule = eachHint(({ text, start, keyword, names }, { statement }) => {
  if (!SIGN.test(text) || !/^[A-Za-z]/.test(keyword)) return undefined;
  const realNames = names.filter((name) => statement?.named.has(name.text));
  const signs = Array.from(text.matchAll(SIGN_OR_QUOTED), ({ 0: sign, index }) => ({ sign, at: start + index })).filter(
    ({ sign, at }) => sign in FULL_WIDTH && !realNames.some((name) => name.start <= at && at < name.end),
  );
  const [first] = signs;
  if (!first) return undefined;
  const edits = signs.map(({ sign, at }) => replacing({ start: at, end: at + 1 }, FULL_WIDTH[sign] ?? sign));
  const message = `the hint has the full-width sign ${first.sign} for ${FULL_WIDTH[first.sign]}, and the engine takes it for a letter`;
  // A comma may have been meant for a blank, which is how most hints separate names.
  const safety = signs.some(({ sign }) => sign === '，') ? 'suggested' : 'safe';
  return invalid('syntax-error', message, { fix: fixOf('write the signs in ASCII', edits, safety) });
});
