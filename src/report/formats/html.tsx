import { mapStrings } from '../../collections.js';
import { htmlFile } from '../html/shell.js';
import { StaticReport } from '../html/static-report.js';
import { printable } from '../text.js';
import type { RenderOptions, Report } from '../types.js';

/** html/browser/main.tsx and html/styles/index.css, which the build bundles and puts here as JSON. */
declare const REPORT_ASSETS: string;

export function render({ outline }: Pick<Report, 'outline'>, { version }: RenderOptions): string {
  const shown = mapStrings(outline, printable);
  // The texts may be megabytes, so the viewer reads them from the static report.
  const data = JSON.stringify({ outline: { ...shown, sources: [] }, version }).replaceAll('<', '\\u003c');
  return htmlFile(`${shown.headline} · hintcheck`, JSON.parse(REPORT_ASSETS), [
    <StaticReport outline={shown} version={version} />,
    <script id="report" type="application/json" dangerouslySetInnerHTML={{ __html: data }} />,
  ]);
}
