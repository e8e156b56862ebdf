import type { Tone } from './types.js';

export const SYMBOLS: Readonly<Record<Tone, string>> = {
  good: '✔',
  bad: '✖',
  warn: '▲',
  unknown: '?',
  neutral: '●',
  change: '~',
};
