import { expect, test } from 'vitest';
import { render } from '../../src/report/formats/html.js';
import { verifyReport } from '../../src/report/views/verify.js';
import { HALF_SCREEN, inChromium, isInSight, LAPTOP, PHONE, pressing } from './browser.js';
import { fixture, partitioned, reportOn } from './real.js';
import { HOSTILE, hostile, ignored, result, sources, wide } from './samples.js';

const htmlOf = (report) => render(report, { version: '1.0.0' });
const MANY_TABLES = htmlOf(reportOn(fixture('many-tables')));

const tree = (page, name = 'After') => page.getByRole('tree', { name });
const selected = (page, name) => tree(page, name).getByRole('treeitem', { selected: true });
const entry = (page, name) => page.locator('.entries').getByRole('button', { name });
const selectedName = (page, name) => selected(page, name).locator('.name').allTextContents();

inChromium('the HTML report', (open) => {
  test('opens on the failure, the slowdown and the two join orders', async () => {
    const { page, events } = await open(MANY_TABLES);
    expect(await page.locator('h1').textContent()).toMatch(/^1 of 7 hints was ignored, .*; 30 ms became 2\.1 s$/);
    expect(await page.locator('.entry').first().textContent()).toContain('BitmapScan(sh)');
    expect(await isInSight(page.getByText('the plan looks worse'))).toBe(true);
    await expect.poll(() => page.locator('.join-orders .link').count()).toBe(12);
    expect(events).toEqual([]);
  });

  test.each([LAPTOP, HALF_SCREEN])("brings a hint's operator and lines into view at $width px", async (viewport) => {
    const { page } = await open(MANY_TABLES, { viewport });
    await entry(page, 'IndexScan(p)').click();
    expect(await selectedName(page)).toEqual(['Index scan on products p using products_pkey']);
    for (const part of [selected(page), selected(page).locator('.rows'), selected(page).locator('.time')]) {
      await expect.poll(() => isInSight(part)).toBe(true);
    }
    for (const [file, text] of [
      ['query.sql', /^IndexScan\(p\)$/],
      ['after.txt', /Index Scan using products_pkey/],
    ]) {
      const mark = page.getByRole('group', { name: file }).locator('mark');
      expect(await mark.textContent()).toMatch(text);
      await expect.poll(() => isInSight(mark)).toBe(true);
    }
    expect(await isInSight(entry(page, 'IndexScan(p)'))).toBe(true);
  });

  test('shows the table that a hint with a wrong name was meant for', async () => {
    const { page } = await open(MANY_TABLES);
    await entry(page, 'BitmapScan(shipments)').click();
    expect(await selectedName(page)).toEqual([expect.stringMatching(/^Index scan on sh .*4 partitions/)]);
    await expect.poll(() => isInSight(selected(page))).toBe(true);
  });

  test('gives an operator its hints, facts and counterpart, and keeps it in the URL', async () => {
    const { page } = await open(MANY_TABLES);
    await tree(page).getByText('order_items oi').click();
    await page.reload();
    const facts = await page.locator('.facts').textContent();
    expect(facts).toContain('3 rows × 200,000');
    expect(facts).toContain('IndexScan(oi order_items_order_id_idx)');
    expect(facts).toContain('using order_items_pkey');
    await expect.poll(() => isInSight(selected(page))).toBe(true);
    await expect.poll(() => isInSight(tree(page, 'Before').locator('.counterpart'))).toBe(true);
  });

  test('selects a table from the picture of the join orders', async () => {
    const { page } = await open(MANY_TABLES);
    await page.locator('.node .table').getByText('cat').last().click();
    expect(await selectedName(page)).toEqual([expect.stringContaining('categories cat')]);
    expect(await page.locator('.link.selected').count()).toBe(1);
  });

  test('works by keyboard', async () => {
    const { page } = await open(MANY_TABLES);
    const press = pressing(page);
    await press('Tab', 'ArrowDown', 'ArrowDown', 'ArrowDown');
    expect(await page.locator('.entry.selected .subject').textContent()).toContain('Leading');
    await press('/', 'r', 'f');
    expect(await selectedName(page)).toEqual(['Seq scan on refunds rf']);
    await press('Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'ArrowLeft');
    expect(await selectedName(page)).toEqual(['Hash join 5 tables ⋈ rf']);
    await press('ArrowLeft');
    expect(await tree(page).getByText('refunds').count()).toBe(0);
    await press('Enter', 'ArrowDown');
    expect(await selectedName(page, 'Before')).toEqual(['Nested loop 4 tables ⋈ n']);
    await press('End');
    expect(await isInSight(selected(page, 'Before'))).toBe(true);
    await press('Escape');
    expect(await page.locator('[aria-selected=true]').count()).toBe(0);
  });

  test('copies a fix with all its spaces', async () => {
    const text = "Set(search_path 'a,  b')";
    const report = verifyReport({ ...result, hints: [{ ...ignored, fix: { ...ignored.fix, text } }] }, { sources });
    const { page } = await open(htmlOf(report), { permissions: ['clipboard-read'] });
    await page.getByRole('button', { name: 'Copy' }).click();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(text);
    expect(await page.locator('.note code').innerText()).toBe(text);
  });

  test('finds one of 5,000 partitions, and makes only the rows near it', async () => {
    const { page } = await open(htmlOf(reportOn(partitioned(5000))));
    expect(await tree(page).getByRole('treeitem').count()).toBe(1);
    await page.getByRole('searchbox').fill('trips_4321');
    await expect.poll(() => selectedName(page)).toEqual(['Index scan on trips_4321 using trips_4321_pkey']);
    await expect.poll(() => isInSight(selected(page))).toBe(true);
    await expect.poll(() => isInSight(tree(page, 'Before').locator('.counterpart'))).toBe(true);
    expect(await page.locator('.operator, .line').count()).toBeLessThan(1500);
  });

  test('opens a plan of 5,000 operators at the one that changed', async () => {
    const large = wide(5000);
    const { page } = await open(htmlOf(verifyReport(large.result, large)));
    await expect.poll(() => isInSight(tree(page).locator('.changed'))).toBe(true);
  });

  test('tells operators apart where a plan is one line', async () => {
    const scan = (alias) => ({ 'Node Type': 'Seq Scan', 'Relation Name': `table_${alias}`, Alias: alias });
    const after = JSON.stringify([{ Plan: { 'Node Type': 'Nested Loop', Plans: [scan('a'), scan('b')] } }]);
    const { page } = await open(htmlOf(reportOn({ after, hints: ['SeqScan(b)'], dialect: 'postgres' })));
    await entry(page, 'SeqScan(b)').click();
    expect(await selectedName(page, 'Plan')).toEqual(['Seq scan on table_b b']);
  });

  test.each([true, false])('keeps text as text and loads nothing, with scripts: %s', async (javaScriptEnabled) => {
    const { page, events } = await open(htmlOf(verifyReport(hostile.result, hostile)), { javaScriptEnabled });
    expect(await page.locator('img, a').count()).toBe(0);
    expect(await page.locator('.subject').first().textContent()).toContain(HOSTILE.split('\n')[0]);
    expect(await page.locator('meta[http-equiv]').getAttribute('content')).toContain("default-src 'none'");
    expect(events).toEqual([]);
  });

  test('says it all without scripts', async () => {
    const { page } = await open(MANY_TABLES, { javaScriptEnabled: false });
    const text = await page.locator('body').innerText();
    for (const part of ['30 ms became 2.1 s', 'BitmapScan(sh)', 'carriers ca', 'Execution Time']) {
      expect(text).toContain(part);
    }
    expect(await page.locator('.join-orders').isVisible()).toBe(true);
  });

  test('prints every operator with its numbers, and cuts no line', async () => {
    const { page } = await open(MANY_TABLES, { viewport: { width: 720, height: 1000 } });
    await page.getByRole('button', { name: 'Fold', exact: true }).last().click();
    await page.emulateMedia({ media: 'print' });
    await expect.poll(() => tree(page).locator('[data-kind=scan] .time:visible').count()).toBe(12);
    const cut = await page.$$eval('.static :not(code)', (all) =>
      all
        .filter(
          (one) =>
            one.getBoundingClientRect().right > innerWidth ||
            (one.clientWidth && one.scrollWidth > one.clientWidth + 1 && one.matches('.text, pre, p')),
        )
        .map((one) => one.outerHTML),
    );
    expect(cut).toEqual([]);
  });

  test('is on the paper when the browser prints', async () => {
    const { page } = await open(MANY_TABLES);
    const pages = (await page.pdf()).toString('latin1').match(/\/Type \/Page\b/g);
    expect(pages.length).toBeGreaterThan(2);
    expect(await page.locator('.static').count()).toBe(0);
  });

  test('follows the light or dark setting', async () => {
    const { page } = await open(MANY_TABLES);
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await background()).not.toBe(light);
  });

  test('fits a phone', async () => {
    const { page } = await open(MANY_TABLES, { viewport: PHONE });
    await entry(page, 'IndexScan(p)').click();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
  });
});
