import { planOf, readOne } from '../load/captures.js';
import { pin } from '../pin/index.js';
import { capture } from './capture.js';
import { comparePlans } from './compare.js';
import type { Explainer } from './explainer.js';
import { queryIn } from './query.js';
import { withServer } from './server.js';
import type { LivePinInput, LivePinResult, Proof } from './types.js';
import { verifyCapture } from './verify-capture.js';

/** `pin`, and then a server's plan under the new hints, compared with the one that they ask for. */
export function pinAndProve(input: LivePinInput): Promise<LivePinResult> {
  return withServer(input, async (server) => {
    const { sql, from, as, parameters } = input;
    const given = queryIn(sql, server.dialect, undefined, server.optionNames);
    const original: Explainer = { server, query: given, parameters, advice: given.advice };
    // The server's own description has the names that its plan does not print.
    const command = as === 'advice' && !server.switches.adviceOff ? server.dialect.server.advice?.describe : undefined;
    const plan = input.plan ?? (await capture({ ...original, command })).after;
    const { form } = planOf(readOne('plan', plan));
    const pinned = pin({ plan, from, sql, as, ...server.identity });
    if (pinned.incomplete) return { ...pinned, plan };
    const hinted =
      as === 'advice'
        ? { advice: pinned.hints.join(' ') || undefined }
        : { query: queryIn(pinned.sql ?? sql, server.dialect) };
    const proof = await prove({ ...original, ...hinted, form }, plan);
    return { ...pinned, warnings: [...original.query.warnings, ...pinned.warnings], plan, proof };
  });
}

async function prove(explainer: Explainer, wanted: string): Promise<Proof> {
  const planned = await capture(explainer);
  const failed = verifyCapture(planned).hints.filter(({ verdict }) => verdict === 'ignored' || verdict === 'invalid');
  const changes = planned.rejected ? [] : comparePlans(explainer, wanted, planned.after).changes;
  const unforced = comparePlans(explainer, wanted, planned.before).changes.length === 0;
  const holds = !planned.rejected && failed.length === 0 && changes.length === 0;
  return { holds, unforced, changes, failed: failed.map(({ text, verdict, cause }) => ({ text, verdict, cause })) };
}
