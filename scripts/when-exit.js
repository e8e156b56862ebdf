// Stands in for when-exit, which atomically loads. That package ends the process on a signal even where the program
// handles it, as hintcheck does to cancel a statement or to let a thread finish its write.

/** With a listener, a signal waits for the write under way, so that no temporary file is left. */
export default function whenExit() {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.prependOnceListener(signal, () => {
      if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
    });
  }
}
