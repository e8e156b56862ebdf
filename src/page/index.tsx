import { htmlFile, type PageAssets } from '../report/html/shell.js';

/** main.tsx and page.css, which the build bundles and puts here. */
declare const PAGE_ASSETS: PageAssets;

/** The file that `hintcheck page` writes. */
export function pageHtml(version: string): string {
  return htmlFile(
    'hintcheck',
    PAGE_ASSETS,
    <p class="welcome" data-version={version}>
      This page does its work in a script, which is not allowed to run here. Save the file and open it in a browser.
    </p>,
  );
}
