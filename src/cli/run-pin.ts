import { diff } from '../diff/index.js';
import { displayName } from '../files/read.js';
import type { LivePinResult, ParameterCase } from '../live/types.js';
import { pin } from '../pin/index.js';
import type { PinInput } from '../pin/types.js';
import { pinReport } from '../report/views/pin.js';
import { withProof } from '../report/views/proof.js';
import { interruptible } from './interrupt.js';
import { type JobFlags, runJob } from './job.js';
import { plannerOptions, type ServerFlags } from './server-flags.js';

interface PinFlags extends JobFlags, ServerFlags, Pick<PinInput, 'sql' | 'from' | 'as'> {
  readonly 'engine-version'?: string;
  readonly params?: ParameterCase;
}

type Texts = Partial<Pick<PinInput, 'plan' | 'from' | 'sql' | 'schema'>>;

export function runPin(planPath: string | undefined, flags: PinFlags): Promise<void> {
  return runJob({ plan: planPath, from: flags.from, sql: flags.sql }, flags, {
    async compute(texts, trees) {
      const { plan, ...result } = flags.url === undefined ? pinOffline(texts, flags) : await pinOnServer(texts, flags);
      const pair = {
        before: texts.from ?? plan,
        after: plan,
        sql: texts.sql,
        schema: texts.schema,
        dialect: result.dialect,
        trees,
      };
      return { dialect: result.dialect, pinned: result, compared: trees ? diff(pair) : undefined, plan };
    },
    fetched: ({ plan }) => ({ plan: { name: '<plan>', text: plan } }),
    view: (result, grading) => withProof(pinReport(result, grading), result.pinned),
  });
}

function pinOffline({ plan = '', from, sql, schema }: Texts, { dialect, as, ...flags }: PinFlags): LivePinResult {
  const options = { dialect, as, engineVersion: flags['engine-version'], fileName: fileNameIn(flags) };
  return { ...pin({ plan, from, sql, schema, ...options }), plan };
}

async function pinOnServer({ plan, from, sql = '' }: Texts, flags: PinFlags): Promise<LivePinResult> {
  const { pinAndProve } = await import('../live/prove.js');
  const input = {
    plan,
    from,
    sql,
    ...plannerOptions(flags),
    as: flags.as,
    fileName: fileNameIn(flags),
    parameters: flags.params,
  };
  return interruptible((signal) => pinAndProve({ ...input, signal }));
}

function fileNameIn({ sql }: Pick<PinFlags, 'sql'>): string | undefined {
  return sql === undefined ? undefined : displayName(sql);
}
