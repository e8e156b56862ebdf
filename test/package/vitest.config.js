import { defineConfig } from 'vitest/config';

const INSTALL_TIMEOUT_MS = 300_000;

export default defineConfig({
  test: { include: ['test/package/*.check.ts'], testTimeout: INSTALL_TIMEOUT_MS, hookTimeout: INSTALL_TIMEOUT_MS },
});
