// The calls whose strings are messages, patterns or expectations, and never reach a server.
import type { HostCall } from './calls.js';

const LOG_LEVEL = /^(?:log_?)?(?:trace|verbose|debug|info(?:rmation)?|warn(?:ing)?|error|fatal|panic)f?$/i;
const LOGGER =
  /(?:log|logger|logging|console|\.at[a-z]+)(?:\(\))?\s*(?:\.|::|->)(?:log|exception|critical|severe|fine\w*|notice)$/i;
const PRINTS = /^(?:e?print(?:ln|f)?|puts|error_log|raise|fail|bail|anyhow)$/i;
const TO_CONSOLE = /(?:^|\W)(?:Console|Debug|Trace)\.(?:\w+\.)?Write(?:Line)?$|(?:^|\W)std(?:out|err)\.write$/;
const ERROR = /(?:^|\W)(?:[A-Z]\w*)?(?:Error|Exception)$|^errors\.New$/;
const COMPARES =
  /^(?:contains\w*|includes?\??|(?:start|end)s?_?with\??|has(?:Prefix|Suffix)|(?:last)?indexOf|match(?:es)?\??|equals?|eq)$/i;
const TESTS =
  /^(?:assert\w*|to(?:Be|Equal|Contain|Match|Throw)\w*|isEqualTo|it|describe|context|test|expect|DisplayName)$/i;
/** Their first argument is a pattern. What it is applied to may well be SQL. */
const TAKES_PATTERN = /(?:^|\W)(?:(?:re|Pattern|regexp|Regex)(?:\.|::)\w+|Reg(?:ex|Exp)|preg_\w+)$/;

export function isNoSql({ name, callee }: HostCall, argument: number): boolean {
  if (TAKES_PATTERN.test(callee)) return argument === 0;
  return (
    [LOG_LEVEL, PRINTS, COMPARES, TESTS].some((kind) => kind.test(name)) ||
    [LOGGER, TO_CONSOLE, ERROR].some((kind) => kind.test(callee))
  );
}

/** Its block gives the message, as in `logger.debug { "…" }`. */
export function takesLazyMessage({ name }: HostCall): boolean {
  return LOG_LEVEL.test(name);
}
