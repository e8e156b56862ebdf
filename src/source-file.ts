import type { InputName } from './errors.js';

/** A text that the user gave, under the name that reports call it by. */
export interface SourceFile {
  readonly name: string;
  readonly text: string;
}

export type SourceFiles = Readonly<Partial<Record<InputName, SourceFile>>>;
