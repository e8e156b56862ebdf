import { csvlog } from './csvlog.js';
import { feAuditLog } from './fe-audit.js';
import type { LogFormat } from './format.js';
import { greenplumLog } from './greenplum.js';
import { hologresQueryLog } from './hologres.js';
import { jsonlog } from './jsonlog.js';
import { queryProfile } from './profile.js';
import { stderrLog } from './stderr.js';

/** Tried in this order. Any log can quote a line of the last. */
export const LOG_FORMATS: readonly LogFormat[] = [
  hologresQueryLog,
  jsonlog,
  greenplumLog,
  csvlog,
  feAuditLog,
  queryProfile,
  stderrLog,
];
