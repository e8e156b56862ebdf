import { htmlFile } from '../report/html/shell.js';

/** main.tsx and page.css, which the build bundles and puts here as JSON. */
declare const PAGE_ASSETS: string;

/** The file that `hintcheck page` writes. */
export function pageHtml(version: string): string {
  return htmlFile(
    'hintcheck',
    JSON.parse(PAGE_ASSETS),
    <p class="welcome" data-version={version}>
      This page does its work in a script, which is not allowed to run here. Save the file and open it in a browser.
    </p>,
  );
}
