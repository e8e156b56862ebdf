import * as v from 'valibot';
import { HintcheckError, usageError } from '../errors.js';

/** The type of each argument, in order, under the name that an error calls it by. */
type Signature = Readonly<Record<string, v.GenericSchema>>;

/** The function as the library exports it: it checks its arguments, and throws only `HintcheckError`. */
export function guarded<A extends unknown[], R>(work: (...args: A) => R, signature: Signature): (...args: A) => R {
  return (...args) => {
    requireTypes(args, signature);
    try {
      return work(...args);
    } catch (error) {
      throw asOurs(error);
    }
  };
}

/** The same for an asynchronous function, whose code is loaded by the first call. */
export function guardedOnDemand<A extends unknown[], R>(
  load: () => Promise<(...args: A) => Promise<R>>,
  signature: Signature,
): (...args: A) => Promise<R> {
  return async (...args) => {
    requireTypes(args, signature);
    try {
      return await (await load())(...args);
    } catch (error) {
      throw asOurs(error);
    }
  };
}

function requireTypes(args: readonly unknown[], signature: Signature): void {
  for (const [index, [name, type]] of Object.entries(signature).entries()) {
    const [issue] = v.safeParse(type, args[index], { abortEarly: true }).issues ?? [];
    if (issue) throw usageError(`${[name, v.getDotPath(issue)].filter(Boolean).join('.')} ${issue.message}`);
  }
}

function asOurs(error: unknown): HintcheckError {
  if (error instanceof HintcheckError) return error;
  return Object.assign(new HintcheckError('internal', `internal error, please report it: ${String(error)}`), {
    cause: error,
  });
}
