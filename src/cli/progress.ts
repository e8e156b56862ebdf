import { Presets, SingleBar } from 'cli-progress';

/** A run that is over sooner shows no bar. */
const QUIET_MS = 700;

export interface Progress {
  update(done: number, total: number): void;
  stop(): void;
}

/** It is drawn only where `stream` is a terminal. It leaves nothing behind. */
export function startProgress(stream: NodeJS.WritableStream, unit = 'files'): Progress {
  const bar = new SingleBar(
    { stream, format: `{bar} {value} of {total} ${unit}`, barsize: 30, clearOnComplete: true, linewrap: true },
    Presets.shades_classic,
  );
  const start = performance.now();
  let started = false;
  return {
    update(done, total) {
      if (started) bar.setTotal(total);
      if (started) return bar.update(done);
      started = performance.now() - start > QUIET_MS;
      if (started) bar.start(total, done);
    },
    stop: () => bar.stop(),
  };
}
