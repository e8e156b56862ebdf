type Encoder = (text: string) => Buffer;

const BOM = '\ufeff';

/** What stands in a text for a byte that is not UTF-8. */
export const UNDECODED = '\ufffd';

const ENCODERS: readonly Encoder[] = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(BOM + text),
  (text) => Buffer.from(BOM + text, 'utf16le'),
  (text) => Buffer.from(BOM + text, 'utf16le').swap16(),
];

/** The encoding that turns `text` back into exactly the bytes that it was read from, if any does. */
export function encoderFor(bytes: Buffer, text: string): Encoder | undefined {
  return ENCODERS.find((encode) => encode(text).equals(bytes));
}
