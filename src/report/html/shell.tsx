import type { ComponentChildren } from 'preact';
import { renderToString } from 'preact-render-to-string';

/** A script and its styles, as scripts/page-assets.js bundles them. */
export interface PageAssets {
  readonly script: string;
  /** The script's SHA-256, in base64. */
  readonly hash: string;
  readonly style: string;
}

/** One HTML file that runs no script but its own, and may load and send nothing. */
export function htmlFile(title: string, { script, hash, style }: PageAssets, body: ComponentChildren): string {
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'`;
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        <style dangerouslySetInnerHTML={{ __html: style }} />
        <script dangerouslySetInnerHTML={{ __html: script }} />
      </head>
      <body>{body}</body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}
