import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe } from 'vitest';

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

export const LAPTOP = { width: 1366, height: 650 };
export const HALF_SCREEN = { width: 683, height: 650 };
export const PHONE = { width: 380, height: 700 };

/** Runs `tests` with a function that opens HTML as a file, and collects all that the page requests, logs or throws. */
export function inChromium(title, tests) {
  if (!executablePath) process.stderr.write(`Skipping the browser tests of ${title}: no Chromium is on PATH.\n`);
  describe.skipIf(!executablePath)(`${title} in Chromium`, () => {
    let browser: Browser;
    let folder: string;
    beforeAll(async () => {
      browser = await chromium.launch({ executablePath });
      folder = mkdtempSync(join(tmpdir(), 'hintcheck-'));
    }, 60_000);
    afterEach(() => Promise.all(browser.contexts().map((context) => context.close())), 60_000);
    afterAll(async () => {
      await browser?.close();
      rmSync(folder, { recursive: true });
    }, 60_000);

    tests(async (html, options = {}) => {
      const path = join(folder, 'page.html');
      writeFileSync(path, html);
      const page = await browser.newPage({ viewport: LAPTOP, ...options });
      const events = [];
      page.on('request', (request) => request.isNavigationRequest() || events.push(request.url()));
      page.on('console', (message) => events.push(message.text()));
      page.on('pageerror', (error) => events.push(error.message));
      await page.goto(pathToFileURL(path).href);
      return { page, events };
    });
  });
}

/** Its start is what the reader sees at that point of the window: not scrolled away, clipped or covered. */
export function isInSight(locator) {
  return locator.evaluate((element) => {
    const { left, top, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 3, top + height / 2));
  });
}

export function pressing(page) {
  return async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
}
