import { HintcheckError } from '../errors.js';
import type { PlanText } from '../input/types.js';
import type { Conditions, DialectName, Facts, Plan, PlanForm, PlanNode } from '../plan/types.js';
import { dorisGraphReader, dorisPhysicalReader, dorisShapeReader, dorisTreeReader } from './doris/index.js';
import { fragmentsReader } from './fragments/index.js';
import { postgresStructuredReader, postgresTextReader } from './postgres/index.js';
import type { PlanReader } from './reader.js';
import { starrocksAnalyzeReader, starrocksLogicalReader } from './starrocks/index.js';

/** Tried in this order. */
const READERS: Record<PlanForm, PlanReader> = {
  'postgres-structured': postgresStructuredReader,
  'postgres-text': postgresTextReader,
  fragments: fragmentsReader,
  'doris-shape': dorisShapeReader,
  'doris-physical': dorisPhysicalReader,
  'doris-tree': dorisTreeReader,
  'doris-graph': dorisGraphReader,
  'starrocks-logical': starrocksLogicalReader,
  'starrocks-analyze': starrocksAnalyzeReader,
};

interface ReadPlan {
  readonly plan: Plan;
  /** The engines that can have printed the text, likeliest first. The caller's dialect need not be among them. */
  readonly printedBy: readonly DialectName[];
}

export function readPlan(text: PlanText, dialect?: DialectName): ReadPlan {
  const form = (Object.keys(READERS) as PlanForm[]).find((candidate) => readerOf(candidate).recognises(text));
  if (!form) {
    throw new HintcheckError('not-a-plan', 'the text is not EXPLAIN output in a form that hintcheck reads', {
      line: text.numbers[0],
    });
  }
  const { printedBy, versions, incomplete, ...reading } = readerOf(form).read(text);
  const [likeliest] = printedBy;
  const chosen = dialect ?? likeliest;
  const cut = incomplete ?? text.cutShort;
  const plan: Plan = {
    dialect: chosen,
    form,
    ...reading,
    // Version numbers are the likeliest engine's own, and mean nothing for another.
    ...(versions && chosen === likeliest && { versions }),
    ...(cut && { incomplete: cut }),
  };
  return { plan, printedBy };
}

export function factsOf(plan: Plan, node: PlanNode): Facts {
  return readerOf(plan.form).facts(node, plan.dialect);
}

export function conditionsOf(plan: Plan, node: PlanNode): Conditions {
  return readerOf(plan.form).conditions(node, plan.dialect);
}

function readerOf(form: PlanForm): PlanReader {
  return READERS[form];
}
