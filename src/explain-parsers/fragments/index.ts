import { opensWith } from '../printed-tree.js';
import type { PlanReader } from '../reader.js';
import { assemble } from '../roles.js';
import { DORIS_DISTRIBUTED, FRAGMENTS } from './boundaries.js';
import { fragmentConditions, fragmentFacts } from './details.js';
import { enginesOf } from './engine.js';
import { readFragments } from './lines.js';
import { fragmentRule } from './operators.js';

/** A heading, or an operator where only one fragment's tree was copied. */
const OPENING = /^\s*(?:PLAN FRAGMENT \d|PipelineDistributedPlan\(|\d+:(?:[A-Z]{4}|V?[A-Z][a-z]+(?:ScanNode|$)))/;

/** The default, VERBOSE, COSTS and DISTRIBUTED forms of Doris and StarRocks. */
export const fragmentsReader: PlanReader = {
  boundaries: [FRAGMENTS, DORIS_DISTRIBUTED],
  recognises: (text) => opensWith(text, OPENING),
  read: (text) => assemble(readFragments(text), fragmentRule, enginesOf(text)),
  facts: fragmentFacts,
  conditions: fragmentConditions,
};
