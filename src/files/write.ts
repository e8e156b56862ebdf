import { accessSync, constants, existsSync, statSync, writeFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { blaming, fileError } from './read.js';

/** `writeWhole`, naming the file in any error. */
export function save(path: string, content: string | Uint8Array): Promise<void> {
  return writeWhole(path, content).catch(blaming(path));
}

/** Replaces a file whole or not at all, keeping its mode, its owner and any symbolic link to it. */
export async function writeWhole(path: string, content: string | Uint8Array): Promise<void> {
  const atomically = await import('atomically');
  try {
    if (existsSync(path)) {
      accessSync(path, constants.W_OK);
      // A device or a pipe is written to, never replaced.
      if (!statSync(path).isFile()) return writeFileSync(path, content);
    }
    atomically.writeFileSync(path, content);
  } catch (error) {
    throw fileError(error, 'cannot be written');
  }
  // A signal waits for the write, and must not wait for the next one too.
  await setImmediate();
}
