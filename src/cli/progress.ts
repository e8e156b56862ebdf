import { Presets, SingleBar } from 'cli-progress';

/** A run that is over sooner shows no bar. */
const QUIET_MS = 700;

export interface Progress {
  /** `status` takes the place of the count. */
  update(done: number, total: number, status?: string): void;
  stop(): void;
}

/** It is drawn only where `stream` is a terminal. It leaves nothing behind. */
export function startProgress(stream: NodeJS.WritableStream, unit = 'files'): Progress {
  const bar = new SingleBar(
    { stream, format: '{bar} {status}', barsize: 30, clearOnComplete: true, linewrap: true },
    Presets.shades_classic,
  );
  const start = performance.now();
  let started = false;
  return {
    update(done, total, status = `${done} of ${total} ${unit}`) {
      if (started) bar.setTotal(total);
      if (started) return bar.update(done, { status });
      started = performance.now() - start > QUIET_MS;
      if (started) bar.start(total, done, { status });
    },
    stop: () => bar.stop(),
  };
}
