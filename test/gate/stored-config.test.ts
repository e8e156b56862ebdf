import { expect, test } from 'vitest';
import { loadConfig } from '../../src/gate/config/load.js';
import { inProject } from '../cli/sandbox.js';

test('a config of version 0.1.0 opens whole', async () => {
  const { written } = await loadConfig(inProject('test/samples/gate/config-0.1.0.yaml'));
  expect(Object.keys(written.rules)).toHaveLength(99);
});
