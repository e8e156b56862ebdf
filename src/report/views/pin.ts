import type { DiffResult } from '../../diff/types.js';
import { deploymentScript } from '../../pin/store.js';
import type { PinResult } from '../../pin/types.js';
import { type Grading, resultProblems } from '../../problems/index.js';
import { placeIn } from '../../problems/places.js';
import type { SourceFiles } from '../../source-file.js';
import { counted } from '../../words.js';
import { printable } from '../text.js';
import type { Drawing, Report } from '../types.js';
import { comparedDrawing } from './drawings.js';
import { outlineOf } from './entries.js';

interface PinOutcome {
  readonly pinned: PinResult;
  /** For a report that draws the plan: the plan compared with the one to leave, or with itself. */
  readonly compared?: DiffResult;
}

export function pinReport({ pinned: result, compared }: PinOutcome, grading: Grading): Report {
  const { sources } = grading;
  const count = result.hints.length;
  const hints = result.comment ?? result.hints.join('\n');
  const script = result.deployment && deploymentScript(result.deployment);
  const product = script ?? result.sql ?? hints;
  const goal = sources.from ? `to get from ${sources.from.name} to this plan` : 'to ask for this plan';
  return {
    data: result,
    outline: outlineOf(result, sources, {
      warningsAt: 0,
      command: 'pin',
      tone: count > 0 && result.warnings.length === 0 ? 'good' : 'warn',
      headline: `${count > 0 ? counted(count, 'hint') : 'No hints'} ${goal}`,
      sections: [
        { code: hints },
        { title: 'FROM is rewritten in the order of the plan', code: result.patch?.trimEnd(), language: 'diff' },
        script
          ? { title: 'To store them on the server', code: script }
          : { title: 'The statement with them', code: result.sql },
      ],
      drawing: compared && drawingOf(compared, sources),
    }),
    subjects: [{ name: placeIn(sources, 'plan').file, problems: resultProblems(result, grading) }],
    // The hints have names from the plan, whose control characters must not reach a terminal by way of a pipe.
    product: printable(hints) === hints ? product : printable(product),
  };
}

function drawingOf(compared: DiffResult, { from, plan }: SourceFiles): Drawing | undefined {
  const drawing = comparedDrawing(compared, { before: from, after: plan });
  return drawing && !from ? { ...drawing, before: undefined } : drawing;
}
