/** Work that its caller may pause at each `yield`. */
export type Steps<T> = Generator<void, T, void>;

export function completed<T>(steps: Steps<T>): T {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}
