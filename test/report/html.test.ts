import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { render } from '../../src/report/formats/html.js';
import type { Report } from '../../src/report/types.js';
import { verifyReport } from '../../src/report/views/verify.js';
import { HOSTILE, hostile, result, sources, wide } from './samples.js';

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

if (!executablePath) process.stderr.write("Skipping the HTML report's browser tests: no Chromium is on PATH.\n");

describe.skipIf(!executablePath)('the HTML report in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
  }, 60_000);
  afterAll(() => browser?.close());

  async function open(report: Report = verifyReport(result, { sources })) {
    const page = await browser.newPage();
    const events: string[] = [];
    page.on('request', (request) => events.push(request.url()));
    page.on('console', (message) => events.push(message.text()));
    page.on('pageerror', (error) => events.push(error.message));
    await page.setContent(render(report, { version: '1.0.0' }));
    return { page, events };
  }
  const lit = (page: Page, selector: string) => page.locator(`${selector}.lit`).allTextContents();

  test('a click on a hint lights its operators in both plans, and its lines', async () => {
    const { page, events } = await open();
    await page.getByText('hash join → nested loop').click();
    expect(await lit(page, '.node')).toEqual(['Hash joinjoin method', 'Nested loopjoin method']);
    expect(await lit(page, 'li')).toEqual(['Hash Join', 'Nested Loop', '/*+ NestLoop(l b) SeqScan(loans) */']);
    expect(events).toEqual([]);
  });

  test('works by keyboard', async () => {
    const { page } = await open();
    for (const key of ['Tab', 'ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    expect(await lit(page, '.node')).toEqual(['Seq scan on books bscan', 'Index scan on books bscan']);
    expect(await page.getByRole('button', { pressed: true }).count()).toBe(1);
    await page.keyboard.press('Escape');
    expect(await lit(page, '')).toEqual([]);
  });

  test('keeps text as text, and loads nothing', async () => {
    const { page, events } = await open(verifyReport(hostile.result, hostile));
    expect(await page.locator('img, a').count()).toBe(0);
    expect(await page.locator('.subject').textContent()).toContain(HOSTILE.split('\n')[0]);
    expect(await page.locator('meta[http-equiv]').getAttribute('content')).toContain("default-src 'none'");
    expect(events).toEqual([]);
  });

  test('follows the light or dark setting', async () => {
    const { page } = await open();
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await background()).not.toBe(light);
  });

  test('fits a phone', async () => {
    const { page } = await open();
    await page.setViewportSize({ width: 380, height: 700 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(380);
  });

  test('folds 5,000 operators, and opens the fold that a hint points into', async () => {
    const large = wide(5000);
    const { page } = await open(verifyReport(large.result, large));
    const visible = () =>
      page.evaluate(() => [...document.querySelectorAll('.node')].filter((node) => node.checkVisibility()).length);
    expect(await visible()).toBeLessThan(30);
    await page.locator('button').first().click();
    expect(await page.locator('.node.lit').isVisible()).toBe(true);
  });
});
