import { createHash } from 'node:crypto';
import type { HintedStatement } from '../../hints/script.js';

const HEX_DIGITS = 16;

export function oneSpaced(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, ' ').trim();
}

/** Blanks and line ends do not count, so a checkout with CRLF or a formatter changes nothing. */
export function fingerprintOf(text: string): string {
  const digest = createHash('sha256').update(oneSpaced(text)).digest('hex');
  return `x${digest.slice(0, HEX_DIGITS)}`;
}

/** Of what can shape the plan: the statement, its hints where they stand, and the settings before it. */
export function sqlFingerprint({ statement, hints, session }: HintedStatement): string {
  const comments = new Set(hints.flatMap(({ comment }) => comment ?? []));
  const written = [...statement.tokens, ...comments].sort((one, other) => one.start - other.start);
  return fingerprintOf([...session.settings, ...written.map(({ text }) => text)].join(' '));
}
