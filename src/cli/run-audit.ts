import { audit } from '../audit/index.js';
import type { AuditInput } from '../audit/types.js';
import { filesAt } from '../files/stream.js';
import { auditReport } from '../report/views/audit.js';
import { deliver } from './deliver.js';
import { startProgress } from './progress.js';
import { givenSchema, type SchemaFlags } from './schema.js';
import { type TargetFlags, targetsOf } from './targets.js';
import { collectGarbageEarly } from './v8.js';

interface AuditFlags extends TargetFlags, SchemaFlags, Omit<AuditInput, 'schema'> {
  readonly strict?: boolean;
}

const MEGABYTE = 1e6;

export async function runAudit(flags: AuditFlags): Promise<void> {
  collectGarbageEarly();
  const ddl = await givenSchema(flags);
  const targets = targetsOf(flags, [...filesAt(flags.files).map(({ path }) => path), ...(ddl?.files ?? [])]);
  const progress = startProgress(process.stderr, 'MB');
  const result = await audit({
    ...flags,
    schema: ddl?.texts,
    trees: targets.some(({ format }) => format === 'html'),
    // A pipe's size is not known ahead.
    onProgress: (done, total) =>
      progress.update(Math.ceil(done / MEGABYTE), Math.ceil(Math.max(done, total) / MEGABYTE)),
  }).finally(progress.stop);
  await deliver(auditReport(result, flags.strict), targets);
}
