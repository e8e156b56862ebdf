import type { Position } from '../hints/types.js';
import { offsetsOf } from '../sql/lines.js';
import type { Assembly } from '../statements/assembly.js';
import type { VerifyResult } from '../verify/types.js';
import type { GateQuery } from './queries.js';

/** A result about the SQL of `text`, with its positions and fixes moved to the query's file. */
export function placedInFile(result: VerifyResult, text: Assembly, query: GateQuery): VerifyResult {
  if (text.sql === query.source.text) return result;
  const offsetAt = offsetsOf(text.sql);
  const moved = ({ line, column, endLine, endColumn }: Position): Position =>
    query.locate(text.spanInFile({ start: offsetAt(line, column), end: offsetAt(endLine, endColumn) }));
  return {
    ...result,
    hints: result.hints.map((hint) =>
      hint.position?.input === 'sql'
        ? { ...hint, position: moved(hint.position), ...(hint.fix && { fix: text.fixInFile(hint.fix) }) }
        : hint,
    ),
    warnings: result.warnings.map((warning) =>
      warning.input === 'sql' ? { ...warning, line: lineInFile(warning.line, text, query) } : warning,
    ),
  };
}

export function lineInFile(line: number | undefined, text: Assembly, { locate }: GateQuery): number | undefined {
  if (line === undefined) return undefined;
  const start = offsetsOf(text.sql)(line, 1);
  return locate(text.spanInFile({ start, end: start })).line;
}
