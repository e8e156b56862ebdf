import { run } from '@oclif/core/run';

export { commands } from '../commands/index.js';

export async function main(argv: string[]): Promise<void> {
  await run(argv, import.meta.url);
}
