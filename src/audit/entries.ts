import { occurrences } from '../input/source.js';
import { MAX_INPUT_SIZE } from '../limits.js';
import type { LogFormat } from './logs/format.js';

/** `text` is undefined for an entry that is too long to hold. */
export type EntryHandler = (text: string | undefined, line: number, isLast: boolean) => void;

/** Cuts a stream of text into a format's entries, whatever the size of its chunks. */
export class EntrySplitter {
  private pending = '';
  private line = 1;
  /** How much was left over from the last search. */
  private searched = 0;

  constructor(
    private readonly format: LogFormat,
    private readonly onEntry: EntryHandler,
  ) {}

  write(chunk: string): void {
    // logrotate's copytruncate and a crash both leave runs of NUL in a log.
    this.pending += chunk.includes('\0') ? chunk.replaceAll('\0', '') : chunk;
    // Searching a long entry again with each chunk would take quadratic time.
    if (this.pending.length >= Math.min(2 * this.searched, MAX_INPUT_SIZE)) this.split();
  }

  end(): void {
    this.split();
    this.emit(this.pending, true);
  }

  private split(): void {
    const text = this.pending;
    let start = 0;
    for (let next = this.format.nextEntry(text, 0); next >= 0; next = this.format.nextEntry(text, start)) {
      this.emit(text.slice(start, next), false);
      start = next;
    }
    this.pending = text.slice(start);
    if (this.pending.length >= MAX_INPUT_SIZE) {
      this.onEntry(undefined, this.line, false);
      this.line += occurrences(this.pending, '\n');
      this.pending = '';
    }
    this.searched = this.pending.length;
  }

  private emit(entry: string, isLast: boolean): void {
    if (/\S/.test(entry)) this.onEntry(entry.includes('\r') ? entry.replace(/\r+\n/g, '\n') : entry, this.line, isLast);
    this.line += occurrences(entry, '\n');
  }
}
