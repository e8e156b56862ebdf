import { defineConfig } from 'vitest/config';
import { reportAssets } from './scripts/page-assets.js';

// On a busy machine, PGlite can take many times its usual few seconds to start.
const timeouts = { testTimeout: 180_000, hookTimeout: 180_000 };

export default defineConfig({
  define: { ...reportAssets(), HINTCHECK_VERSION: '"0.0.0"' },
  test: { include: ['test/**/*.test.ts'], ...timeouts },
});
