import { numberIn } from '../mpp-values.js';

/** From a thousand up, the exact count follows a rounded one: `1.117K (1117)`. */
export function countIn(text: string | undefined): number | undefined {
  return numberIn(/\((\d+)\)/.exec(text ?? '')?.[1] ?? text);
}

const BYTES = /^(?<amount>[\d.]+) ?(?<prefix>[KMGT]?)/;

/** `20.410 GB`, in which a kilobyte has 1,024 bytes. */
export function bytesIn(text: string | undefined): number | undefined {
  const { amount, prefix } = BYTES.exec(text ?? '')?.groups ?? {};
  return amount === undefined ? undefined : Math.round(Number(amount) * 1024 ** ' KMGT'.indexOf(prefix || ' '));
}
