const MASK = '***';

/** A password may hold any character where its URL is malformed, so it reaches to the last `@`. */
const IN_URL = /(?<lead>:\/\/[^:/\s]{0,200}:).*@/s;
const IN_PARAMETER = /(?<lead>(?:password|pwd)=).*/is;

/** For a message that may repeat a mistyped command line. */
export function withoutUrlPasswords(text: string): string {
  return text.replace(IN_URL, `$<lead>${MASK}@`).replace(IN_PARAMETER, `$<lead>${MASK}`);
}

/** For what a server or a driver says. A password that is part of a longer word is that word's letters. */
export function withoutSecrets(text: string, secrets: readonly (string | undefined)[]): string {
  const spellings = secrets.flatMap((secret) => (secret ? [encodeURIComponent(secret), secret] : []));
  return spellings.reduce((masked, secret) => masked.replace(asWholeWord(secret), MASK), text);
}

function asWholeWord(secret: string): RegExp {
  const literal = secret.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(`(?<![A-Za-z\\d])${literal}(?![A-Za-z\\d])`, 'g');
}
