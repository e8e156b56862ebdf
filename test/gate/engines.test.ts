import { expect, test } from 'vitest';
import { check } from '../../src/gate/index.js';
import { DIALECT_NAMES } from '../../src/plan/types.js';
import { verify } from '../../src/verify/index.js';
import { inProject } from '../cli/sandbox.js';
import { gist, read, repository, write } from './repository.js';

test.each(DIALECT_NAMES)('on %s the gate agrees with verify, and sees the hints stop working', async (dialect) => {
  const [sql, before, after] = ['query.sql', 'before.txt', 'after.txt'].map((name) =>
    read(inProject(`fixtures/${dialect}/${name}`)),
  ) as [string, string, string];
  const { hints } = verify({ sql, before, after, dialect });
  // A hint in brackets names its join by the relation that follows.
  const overrides = [
    {
      files: 'q.sql',
      expect: hints.find(({ verdict }) => verdict === 'effective')?.text.replace(/^\[BUCKET\]/, 'JOIN $& o'),
    },
  ];
  repository({
    'hintcheck.yaml': JSON.stringify({ dialect, queries: 'q.sql', overrides }),
    'q.sql': sql,
    'q.before.txt': before,
    'q.after.txt': after,
  });

  await check({ update: true });
  const [query] = (await check()).queries;
  expect(query?.hints.map(({ verdict }) => verdict)).toEqual(hints.map(({ verdict }) => verdict));
  expect(query?.issues.filter(({ severity }) => severity === 'error')).toEqual([]);

  write({ 'q.after.txt': before });
  expect(gist(await check())).toEqual(expect.arrayContaining(['error plan-changed', 'error expectation-failed']));
});
