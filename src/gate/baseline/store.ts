import { readText } from '../../files/read.js';
import { writeWhole } from '../../files/write.js';
import { inFile } from '../failure.js';
import { type Baseline, parseBaseline, printBaseline } from './format.js';

/** One query's baseline on disk, beside the one that this run would write. */
export interface BaselineFile {
  readonly name: string;
  readonly stored?: Baseline;
  /** Says whether it had to write. */
  update(): Promise<boolean>;
}

export async function openBaseline(name: string, exists: boolean, current: Baseline): Promise<BaselineFile> {
  const printed = printBaseline(current);
  return inFile(name, async () => {
    const text = exists ? (await readText(name)).replaceAll('\r\n', '\n') : undefined;
    if (text === printed) return { name, stored: current, update: async () => false };
    return {
      name,
      stored: text === undefined ? undefined : parseBaseline(text),
      update: () => inFile(name, () => writeWhole(name, printed).then(() => true)),
    };
  });
}
