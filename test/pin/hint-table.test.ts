import { expect, test } from 'vitest';
import { normalizedQuery } from '../../src/hints/hint-table.js';
import { NORMALIZED } from './normalized.js';

test.each(NORMALIZED)('the key of %s', (sql, key) => {
  expect(normalizedQuery(sql)).toBe(key);
});
