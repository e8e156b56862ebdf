import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Page } from 'playwright-core';
import { capturedPair, generatedPair } from './large-plans.js';
import { cli, medians, printTable, saved, scratch } from './measure.js';

const STEPS: readonly ((page: Page) => Promise<unknown>)[] = [
  (page) => page.locator('.entry.good').first().click(),
  (page) => page.getByRole('button', { name: 'Unfold' }).last().click(),
  (page) => page.getByRole('searchbox').fill('0412'),
  (page) => page.getByRole('tree').last().press('ArrowDown'),
];

/** The HTML report of a large pair: the time to write it, and the CPU time of the page's thread for each step. */
export async function report(): Promise<void> {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
  const rows = [];
  for (const megabytes of [1, 10]) {
    const { before, after, sql } = capturedPair(megabytes) ?? generatedPair(megabytes);
    const path = join(scratch, 'report.html');
    const files = [saved('before.txt', before), saved('after.txt', after), '--sql', saved('query.sql', sql)];
    const [writing = 0] = medians([() => cli(['verify', ...files, '-f', 'html', '-o', path])], 3, 0);
    const page = await browser.newPage({ viewport: { width: 1366, height: 650 } });
    const times = await threadTimes(page, [() => page.goto(pathToFileURL(path).href, { timeout: 0 }), ...STEPS]);
    rows.push([`${megabytes} MB`, statSync(path).size / 1e6, writing, ...times]);
    await page.close();
  }
  await browser.close();
  const head = ['plans', 'file, MB', 'write', 'open', 'first click', 'unfold all', 'search', 'arrow key'];
  printTable('The HTML report, in milliseconds', head, rows);
}

async function threadTimes(page: Page, steps: typeof STEPS): Promise<number[]> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const times = [];
  let spent = 0;
  for (const step of steps) {
    await step(page);
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    const { metrics } = await session.send('Performance.getMetrics');
    const total = 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN);
    times.push(total - spent);
    spent = total;
  }
  return times;
}
