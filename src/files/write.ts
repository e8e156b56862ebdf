import { accessSync, constants, existsSync, fstatSync, statSync, writeFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { blaming, fileError } from './read.js';

const OPEN_FILE = /^\/(?:dev|proc\/self)\/fd\/(?<descriptor>\d+)$/;

/** `writeWhole`, naming the file in any error. */
export function save(path: string, content: string | Uint8Array): Promise<void> {
  return writeWhole(path, content).catch(blaming(path));
}

/** Replaces a file whole or not at all, keeping its mode, its owner and any symbolic link to it. */
export async function writeWhole(path: string, content: string | Uint8Array): Promise<void> {
  const atomically = await import('atomically');
  try {
    if (existsSync(path)) {
      // The shell keeps writing to a file that it has opened for us, so that is never replaced.
      const descriptor = descriptorOf(path);
      if (descriptor === 1 || descriptor === 2)
        return void (descriptor === 1 ? process.stdout : process.stderr).write(content);
      if (descriptor !== undefined) return writeFileSync(descriptor, content);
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

/** The open file that `path` is another name of. */
function descriptorOf(path: string): number | undefined {
  const named = OPEN_FILE.exec(path)?.groups?.descriptor;
  if (named) return Number(named);
  const { dev, ino } = statSync(path, { bigint: true });
  return [1, 2].find((descriptor) => {
    const stats = fstatSync(descriptor, { bigint: true });
    return ino !== 0n && stats.dev === dev && stats.ino === ino;
  });
}
