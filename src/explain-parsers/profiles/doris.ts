// Doris's profile, from 2.1 on. It has no tree: pipelines are joined where a sink has the id of a source.
import { groupBy } from '../../collections.js';
import { enforceLimit } from '../../limits.js';
import { counted } from '../../words.js';
import { detailAfter } from '../detail-lines.js';
import { fragmentConditions } from '../fragments/details.js';
import { type Fragment, stitch } from '../fragments/stitch.js';
import type { PlanText } from '../plan-text.js';
import type { Printed } from '../printed-tree.js';
import type { ParsedPlan, PlanReader } from '../reader.js';
import { assemble } from '../roles.js';
import { DORIS_LAYOUT, dorisFacts, dorisRule, operatorName } from './doris-operators.js';
import { detailsOf, noPipelines, type Pipeline, type PipelineOperator, readFragments } from './pipelines.js';
import { dorisSettings } from './settings.js';
import { plain, planningOf, profileOpenedAt, runOf, summaryOf } from './summary.js';

const MERGED = /^\s*MergedProfile\b/;
const VERSION = /^doris-(?<major>\d+)\.(?<minor>\d+)/;
const PLANNING = /^- Plan Time: (?<time>\d\S*)/;
const STREAM_SINK = /^(?:DATA_STREAM|EXCHANGE)_SINK/;
const DESTINATION = /\bde?st_id=(?<id>\d+)/;
/** The sinks that end a fragment. Their ids mean nothing, and may be those of other operators. */
const LAST_SINK =
  /^(?:RESULT|DATA_STREAM|EXCHANGE|MULTI_CAST|GROUP_COMMIT|BLACKHOLE|MEMORY_SCRATCH|DICT)\w*_SINK|TABLE_SINK/;
const TABLE_IN_HEADING = /table[ _]name ?= ?(?<table>[^\s()]+(?:\([^\s()]+\))?)/;

export const dorisProfileReader: PlanReader = {
  boundaries: [],
  printsOwnTimes: true,
  recognises: ({ lines }) => profileOpenedAt(lines, 0) === 'Profile',
  read,
  facts: dorisFacts,
  conditions: fragmentConditions,
};

function read(text: PlanText): ParsedPlan {
  const summary = summaryOf(text);
  const merged = text.lines.findIndex((line, at) => at >= summary.rest && MERGED.test(line));
  const pipelines = merged < 0 ? [] : readFragments(text, merged, DORIS_LAYOUT);
  const bareJoins = pipelines.flat(2).filter(isBareJoin);
  completeJoins(bareJoins, text);
  const untyped = bareJoins.filter((join) => detailAfter({ details: join.counters }, 'JoinType:') === undefined).length;
  const plan = stitch(pipelines.map(fragmentOf), []);
  if (!plan) throw noPipelines(text, 'Doris 2.1');
  const planner = summary.fields.get('Is Nereids');
  return {
    ...assemble(plan, dorisRule, ['doris']),
    ...runOf(summary, 'Doris Version', VERSION),
    ...planningOf(text, summary.rest, PLANNING),
    ...(untyped > 0 && {
      omits: `the profile does not give the type of ${counted(untyped, 'join')}, shown here as inner; one with its DetailProfile does`,
    }),
    ...dorisSettings(text.lines.slice(summary.rest, merged)),
    ...(planner?.value === 'No' && { optimizer: { name: 'legacy', line: text.numbers[planner.at] ?? 0 } }),
  };
}

function fragmentOf(pipelines: readonly Pipeline[]): Fragment {
  const sinkOf = (pipeline: Pipeline): PipelineOperator => pipeline[0] as PipelineOperator;
  const last = pipelines.filter((pipeline) => LAST_SINK.test(sinkOf(pipeline).name));
  const feeding = groupBy(
    pipelines.filter((pipeline) => !last.includes(pipeline)),
    (pipeline) => sinkOf(pipeline).id,
  );

  /** A join's probe side goes on in its own pipeline, and its build side ends another. */
  function operatorAt(pipeline: Pipeline, at: number, depth: number): Printed | undefined {
    const operator = pipeline[at];
    if (!operator) return undefined;
    enforceLimit('nesting', depth, operator.line);
    const feeders = feeding.get(operator.id) ?? [];
    feeding.delete(operator.id);
    const inputs = [operatorAt(pipeline, at + 1, depth + 1), ...feeders.map((one) => operatorAt(one, 1, depth + 1))];
    const own = printed(
      [operator, ...feeders.map(sinkOf)],
      inputs.filter((input) => input !== undefined),
    );
    const [input] = own.children;
    // EXPLAIN has no local exchanges, so their time goes to the operator whose rows they pass on.
    return own.operator === 'LOCAL_EXCHANGE' && input ? { ...input, details: [...input.details, ...own.details] } : own;
  }

  const sends = last
    .map(sinkOf)
    .filter(({ name }) => STREAM_SINK.test(name))
    .map((sink) => ({
      exchange: Number(DESTINATION.exec(sink.head)?.groups?.id ?? sink.id),
      sink: printed([sink], []),
    }));
  const shared = last.find((pipeline) => sinkOf(pipeline).name.startsWith('MULTI_CAST'));
  const main = shared ?? last[0];
  // The sink that gives the result or writes the table is an operator of its own, since it can be the slowest.
  const root = main && operatorAt(main, 1, 1);
  if (main && root && sends.length === 0) return { root: printed([sinkOf(main)], [root]), sends };
  return { root, sends, shared: shared && printed([sinkOf(shared)], []) };
}

function printed(operators: readonly PipelineOperator[], children: Printed[]): Printed {
  const [{ name, line, head }] = operators as [PipelineOperator];
  const table = TABLE_IN_HEADING.exec(head)?.groups?.table;
  const details = [...detailsOf(operators), ...(table ? [`TABLE: ${table}`] : [])];
  return { operator: operatorName(name), line, head, details, children };
}

const JOIN_TYPE = /^- JoinType: (?<type>\w+)/;
const BROADCAST = /^- BroadcastJoin: (?:1|true)/;

/** Doris leaves some joins' PlanInfo out. */
function isBareJoin({ name, counters }: PipelineOperator): boolean {
  return (
    operatorName(name) === 'HASH_JOIN' && !name.includes('SINK') && !counters.some((one) => one.startsWith('join op:'))
  );
}

/** The profile of a join's tasks, where there is one, says part of what its PlanInfo would. */
function completeJoins(joins: readonly PipelineOperator[], { lines }: PlanText): void {
  const byId = new Map(joins.map((join) => [join.id, join]));
  let join: PipelineOperator | undefined;
  for (const line of byId.size > 0 ? lines : []) {
    if (line.includes('_OPERATOR') && DORIS_LAYOUT.operator.test(plain(line))) {
      join = line.includes('HASH_JOIN_SINK') ? byId.get(Number(DORIS_LAYOUT.id.exec(line)?.groups?.id)) : undefined;
    } else if (join && (JOIN_TYPE.test(plain(line)) || BROADCAST.test(plain(line)))) {
      const counter = plain(line).slice(2);
      if (!join.counters.includes(counter)) join.counters.push(counter);
    }
  }
}
