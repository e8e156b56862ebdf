import { createHash } from 'node:crypto';
import { renderToString } from 'preact-render-to-string';
import { mapStrings } from '../../collections.js';
import { Page } from '../html/page.js';
import { printable } from '../text.js';
import type { RenderOptions, Report } from '../types.js';

/** html/browser/script.ts and style.css, which the build bundles and puts here. */
declare const PAGE_SCRIPT: string;
declare const PAGE_STYLE: string;

export function render({ outline }: Report, { version }: RenderOptions): string {
  const shown = mapStrings(outline, printable);
  const script = PAGE_SCRIPT;
  const scriptHash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; script-src 'sha256-${scriptHash}'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'`;
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${shown.headline} · hintcheck`}</title>
        <style dangerouslySetInnerHTML={{ __html: PAGE_STYLE }} />
      </head>
      <body>
        <Page outline={shown} version={version} />
        <script dangerouslySetInnerHTML={{ __html: script }} />
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}
