import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { answerTo } from '../../src/page/report.js';
import { DIALECT_NAMES } from '../../src/plan/types.js';
import { sandbox } from '../cli/sandbox.js';
import { inChromium, isInSight } from '../report/browser.js';
import { fixture, reportOn } from '../report/real.js';

const NOTHING = { before: '', after: '', sql: '' };
const { before, after, sql } = fixture('many-tables');

test.each([
  ['two plans and hints', 'verify', { before, after, sql }],
  ['one plan and hints', 'verify', { after, sql }],
  ['two plans', 'diff', { before, after }],
  ['two plans in one box', 'diff', { after: before + after }],
  ['one plan', 'analyze', { after }],
  ['one plan in the first box', 'analyze', { before }],
  ['a plan and SQL without hints', 'analyze', { before, sql: sql.replace(/^.*\*\//s, '') }],
  ['SQL', 'lint', { sql, dialect: 'postgres' }],
  ['a choice of report', 'analyze', { before, after, sql, command: 'analyze' }],
])('%s: %s', (_, command, pasted) => {
  expect(answerTo({ ...NOTHING, ...pasted }).outline?.command).toBe(command);
});

test.each([
  ['before', { before: 'hello', after }],
  ['before', { before: 'hello' }],
  ['after', { before, after: 'hello' }],
])('a fault in the %s box is laid there', (box, pasted) => {
  expect(answerTo({ ...NOTHING, ...pasted }).fault?.box).toBe(box);
});

test('asks for its own menu, not for a flag', () => {
  const { fault } = answerTo({
    ...NOTHING,
    sql: 'WITH s AS (SELECT /*+ SET_VAR(query_timeout=5) */ * FROM t) SELECT * FROM s',
  });
  expect(fault?.message).toMatch(/choose the engine above$/);
});

inChromium('hintcheck page', (open) => {
  function written() {
    const box = sandbox();
    expect(box.run('page').stdout).toContain('hintcheck.html');
    return readFileSync(box.path('hintcheck.html'), 'utf8');
  }
  const headline = (page) => page.locator('h1').textContent();

  test("gives the command's report for each engine's example, and requests nothing", async () => {
    const { page, events } = await open(written());
    for (const engine of DIALECT_NAMES) {
      const { outline } = reportOn(fixture(engine));
      await page.getByLabel('Example').selectOption(engine);
      await expect.poll(() => page.locator('.headline').textContent()).toContain(outline.engine);
      expect(await headline(page)).toBe(outline.headline);
    }
    expect(events).toEqual([]);
    expect(await page.locator('meta[http-equiv]').getAttribute('content')).toMatch(
      /^default-src 'none'; script-src 'sha256-/,
    );
  });

  test('follows the typing, shows an error at its box, and saves the report', async () => {
    const { page, events } = await open(written());
    await page.getByLabel('After', { exact: true }).fill(after);
    await page.getByLabel('Before', { exact: true }).fill('hello');
    await expect.poll(() => page.locator('#before').getAttribute('aria-invalid')).toBe('true');
    expect(await isInSight(page.locator('#before-fault'))).toBe(true);

    await page.locator('#before').fill(before);
    await page.locator('#sql').fill(sql);
    await expect.poll(() => headline(page)).toContain('1 of 7 hints was ignored');
    await page.locator('#sql').fill(sql.replace('BitmapScan(shipments)', ''));
    await expect.poll(() => headline(page)).toContain('5 of 6 hints took effect');

    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Save report').click()]);
    const saved = await open(readFileSync(await download.path(), 'utf8'));
    expect(await saved.page.locator('.viewer h1').textContent()).toContain('5 of 6 hints took effect');
    expect([...events, ...saved.events]).toEqual([]);
  });
});
