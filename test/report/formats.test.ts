import { createRequire } from 'node:module';
import MarkdownIt from 'markdown-it';
import { SaxesParser } from 'saxes';
import { describe, expect, test } from 'vitest';
import { FORMAT_NAMES, type FormatName, renderReport } from '../../src/report/index.js';
import { lintReport } from '../../src/report/views/lint.js';
import { verifyReport } from '../../src/report/views/verify.js';
import { HOSTILE, hostile, ignored, result, sources } from './samples.js';

const plain = verifyReport(result, { sources });
const nasty = verifyReport(hostile.result, hostile);
const rendered = (format: FormatName, report = nasty) => renderReport(report, format, { version: '1.0.0', tree: true });
const VISIBLE = HOSTILE.slice(0, HOSTILE.indexOf('\n'));

const unreadable = lintReport([
  { source: { name: 'gone.sql', text: '' }, error: { code: 'unreadable-file', message: 'cannot be read' } },
  { source: { name: 'clean.sql', text: 'SELECT 1' }, result: { dialect: 'doris', hints: [], warnings: [] } },
]);

test.each(FORMAT_NAMES)('%s passes on no control character', async (format) => {
  expect(await rendered(format)).not.toMatch(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/u);
});

test.each(['junit', 'sarif', 'github'] as const)('%s repeats no literal from a plan file', async (format) => {
  const message = 'invalid input syntax for type integer: "hunter2"';
  const rejected = { ...ignored, summary: message, cause: { code: 'statement-rejected', message } } as const;
  const position = { input: 'after', line: 1, column: 1, endLine: 1, endColumn: 9 } as const;
  const echoed = { ...ignored, text: "SET_VAR(key='hunter2')", position };
  const text = await rendered(format, verifyReport({ ...result, hints: [rejected, echoed] }, { sources }));
  expect(text).toContain('invalid input syntax');
  expect(text).not.toContain('hunter2');
});

test('JSON is the result itself, with a version', async () => {
  expect(JSON.parse(await rendered('json'))).toEqual({ schemaVersion: 1, ...hostile.result });
});

describe('JUnit', () => {
  function parse(xml: string) {
    const elements: { name: string; attributes: Record<string, string>; text: string }[] = [];
    const parser = new SaxesParser();
    parser.on('opentag', ({ name, attributes }) => elements.push({ name, attributes, text: '' }));
    parser.on('text', (text) => {
      const last = elements.at(-1);
      if (last) last.text += text;
    });
    parser.write(xml).close();
    return elements;
  }

  test('keeps text as text', async () => {
    const [suites, , testcase, failure, ...rest] = parse(await rendered('junit'));
    expect(suites?.attributes).toMatchObject({ tests: '1', failures: '1', errors: '0' });
    expect(testcase?.attributes).toMatchObject({ name: hostile.sources.sql.name, line: '1' });
    expect(failure?.attributes.type).toBe('name-behind-alias');
    expect(failure?.attributes.message).toContain(VISIBLE);
    expect(failure?.text).toContain(VISIBLE);
    expect(rest).toEqual([]);
  });

  test('tells an error from a pass', async () => {
    const elements = parse(await rendered('junit', unreadable));
    expect(elements.map(({ name }) => name)).toEqual(['testsuites', 'testsuite', 'testcase', 'error', 'testcase']);
    expect(elements[0]?.attributes).toMatchObject({ tests: '2', failures: '0', errors: '1' });
  });
});

describe('SARIF', () => {
  const fromPackage = createRequire(createRequire(import.meta.url).resolve('@microsoft/jest-sarif'));
  const Ajv = fromPackage('ajv');
  const ajv = new Ajv({ schemaId: 'auto', format: 'full' }).addMetaSchema(
    fromPackage('ajv/lib/refs/json-schema-draft-04.json'),
  );
  const validate = ajv.compile(fromPackage('./schemas/sarif-2.1.0-rtm.5.json'));

  test.each([plain, nasty, unreadable, lintReport([])])('meets the schema (%#)', async (report) => {
    validate(JSON.parse(await rendered('sarif', report)));
    expect(validate.errors).toBeNull();
  });

  test('points at the hint', async () => {
    const [run] = JSON.parse(await rendered('sarif')).runs;
    expect(run.results[0]).toMatchObject({ ruleId: 'name-behind-alias', level: 'error' });
    expect(run.results[0].locations[0].physicalLocation).toEqual({
      artifactLocation: { uri: 'a%20b%2Cc%3A%3Cd%3E%60.sql' },
      region: { startLine: 1, startColumn: 19, endLine: 1, endColumn: 33 },
    });
  });
});

describe('GitHub annotations', () => {
  test('name the file, the span and the fix', async () => {
    expect(await rendered('github', plain)).toBe(
      '::error file=query.sql,line=1,endLine=1,col=19,endColumn=33,title=hintcheck name-behind-alias::' +
        'SeqScan(loans) is ignored: "loans" is called "l" in this query%0Afix: SeqScan(l)\n',
    );
  });

  test('let no text start a command or a property', async () => {
    const lines = (await rendered('github')).trimEnd().split('\n');
    expect(lines.map((line) => line.split(' ')[0])).toEqual(['::error', '::warning']);
    expect(lines[0]).toContain('file=a b%2Cc%3A<d>`.sql,');
    expect(lines[0]).toContain('%250A%0A::error::x');
  });
});

test('Markdown keeps text as text', async () => {
  const tokens = new MarkdownIt({ html: true, linkify: true }).parse(await rendered('markdown'), {});
  const inline = tokens.flatMap(({ children }) => children ?? []);
  expect(new Set(inline.map(({ type }) => type))).toEqual(
    new Set(['text', 'strong_open', 'strong_close', 'code_inline']),
  );
  const holding = [...tokens, ...inline].filter(({ type, content }) => type !== 'inline' && content.includes(VISIBLE));
  expect(holding.map(({ type }) => type)).toEqual(['fence', 'code_inline', 'text', 'text', 'text', 'text']);
});
