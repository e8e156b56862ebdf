import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

function bundled(name) {
  const entry = fileURLToPath(new URL(`../src/report/html/browser/${name}`, import.meta.url));
  const { outputFiles } = buildSync({ entryPoints: [entry], bundle: true, minify: true, write: false });
  return JSON.stringify(outputFiles[0].text.trim());
}

/** The HTML report's script and styles, as constants for a bundler to define. */
export function pageAssets() {
  return { PAGE_SCRIPT: bundled('script.ts'), PAGE_STYLE: bundled('style.css') };
}
