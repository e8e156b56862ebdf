import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const ENGINES = ['hologres', 'cloudberry', 'postgres', 'doris', 'starrocks'];

function bundled(path, define) {
  const entry = fileURLToPath(new URL(`../src/${path}`, import.meta.url));
  const { outputFiles } = buildSync({ entryPoints: [entry], bundle: true, minify: true, write: false, define });
  return outputFiles[0].text.trim();
}

/**
 * The `PageAssets` of src/report/html/shell.tsx, as a constant for a bundler to define. It is a string of JSON: esbuild
 * puts a string where it is used, but an object in a chunk that every start loads.
 */
function assetsOf(scriptPath, stylePath, define) {
  const script = bundled(scriptPath, define);
  const hash = createHash('sha256').update(script).digest('base64');
  return JSON.stringify(JSON.stringify({ script, hash, style: bundled(stylePath) }));
}

export function reportAssets() {
  return { REPORT_ASSETS: assetsOf('report/html/browser/main.tsx', 'report/html/styles/index.css') };
}

function exampleOf(engine) {
  const read = (name) => readFileSync(new URL(`../fixtures/${engine}/${name}`, import.meta.url), 'utf8');
  return { before: read('before.txt'), after: read('after.txt'), sql: read('query.sql') };
}

/** Those of `hintcheck page`, and the report's, which the page holds too so that it can save one. */
export function pageAssets() {
  const report = reportAssets();
  const examples = JSON.stringify(Object.fromEntries(ENGINES.map((engine) => [engine, exampleOf(engine)])));
  return { ...report, PAGE_ASSETS: assetsOf('page/main.tsx', 'page/page.css', { ...report, PAGE_EXAMPLES: examples }) };
}
