// Prints a plan's lines the way each client does.

export type Client = 'psql' | 'mysql' | 'any';
export type Printer = (lines: readonly string[]) => string;

export interface Framing {
  /** psql talks to PostgreSQL, Cloudberry and Hologres; mysql to Doris and StarRocks. */
  readonly client: Client;
  readonly print: Printer;
}

const PSQL_COLUMN = 'QUERY PLAN';
const MYSQL_COLUMN = 'Explain String';
const WRAP_WIDTH = 48;

const text = (lines: readonly string[]) => `${lines.join('\n')}\n`;
const widest = (lines: readonly string[], least: number) => lines.reduce((most, l) => Math.max(most, l.length), least);
const centred = (name: string, width: number) => name.padStart((width + name.length) / 2).padEnd(width);
const count = (lines: readonly string[]) => `(${lines.length} ${lines.length === 1 ? 'row' : 'rows'})`;
const inSet = (lines: readonly string[]) => `${lines.length} rows in set (0.02 sec)`;
const quoted = (line: string) => `"${line.replaceAll('"', '""')}"`;
const csv = (line: string) => (line === '' || /[",]/.test(line) ? quoted(line) : line);

function chunks(line: string, width: number): string[] {
  return Array.from({ length: Math.ceil(line.length / width) || 1 }, (_, at) =>
    line.slice(at * width, (at + 1) * width),
  );
}

function aligned(lines: readonly string[], { rule = '-', footer = count(lines) } = {}): string {
  const width = widest(lines, PSQL_COLUMN.length) + 2;
  return text([centred(PSQL_COLUMN, width), rule.repeat(width), ...lines.map((line) => ` ${line}`), footer, '']);
}

/** `edges`: the rule, the bar, then the left and right corners of the top, middle and bottom rulers. */
function box(lines: readonly string[], column: string, edges = '-|++++++'): string[] {
  const width = widest(lines, column.length);
  const ruler = (at: number) => edges[at] + edges.charAt(0).repeat(width + 2) + edges[at + 1];
  const row = (line: string) => `${edges[1]} ${line.padEnd(width)} ${edges[1]}`;
  return [ruler(2), row(column), ruler(4), ...lines.map(row), ruler(6)];
}

function wrapped(lines: readonly string[], mark: string): string {
  const rows = lines.map((line) => ` ${chunks(line, WRAP_WIDTH).join(`${mark}\n${mark}`)}`);
  return text([centred(PSQL_COLUMN, WRAP_WIDTH + 2), '-'.repeat(WRAP_WIDTH + 2), ...rows, count(lines), '']);
}

function borderless(lines: readonly string[], width = widest(lines, PSQL_COLUMN.length)): string {
  const rows = lines.map((line) => chunks(line, width).join('.\n'));
  return text([centred(PSQL_COLUMN, width + 1), '-'.repeat(width), ...rows, count(lines), '']);
}

const records = (lines: readonly string[], record: (line: string, number: number) => string[]) =>
  text(lines.flatMap((line, at) => record(line, at + 1)));

const table = (lines: readonly string[]) => text([...box(lines, MYSQL_COLUMN), inSet(lines), '']);

function byClient(client: Client, printers: Record<string, Printer>): Record<string, Framing> {
  return Object.fromEntries(Object.entries(printers).map(([name, print]) => [name, { client, print }]));
}

export const framings: Record<string, Framing> = {
  ...byClient('any', {
    bare: text,
    'quoted lines': (lines) => text(lines.map(quoted)),
    'numbered grid': (lines) => text(lines.map((line, at) => `${at + 1}\t${line}`)),
  }),
  ...byClient('psql', {
    'psql aligned': (lines) => aligned(lines),
    'psql in Chinese': (lines) => `${aligned(lines, { footer: `(${lines.length} 行记录)` })}时间：3.120 ms\n`,
    'psql in German': (lines) => `${aligned(lines, { footer: `(${lines.length} Zeilen)` })}Zeit: 3,120 ms\n`,
    'psql unaligned': (lines) => text([PSQL_COLUMN, ...lines, count(lines)]),
    'psql tuples only': (lines) => text([...lines.map((line) => ` ${line}`), '']),
    'psql border 0': (lines) => borderless(lines),
    'psql border 2': (lines) => text([...box(lines, PSQL_COLUMN), count(lines), '']),
    'psql border 2, tuples only': (lines) => text(box(lines, PSQL_COLUMN).slice(3)),
    'psql unicode': (lines) => aligned(lines, { rule: '─' }),
    'psql unicode border 2': (lines) => text([...box(lines, PSQL_COLUMN, '─│┌┐├┤└┘'), count(lines), '']),
    'psql double lines': (lines) => text([...box(lines, PSQL_COLUMN, '═║╔╗╠╣╚╝'), count(lines), '']),
    'psql wrapped': (lines) => wrapped(lines, '.'),
    'psql wrapped, unicode': (lines) => wrapped(lines, '…'),
    'psql wrapped, border 0': (lines) => borderless(lines, WRAP_WIDTH),
    'psql CSV': (lines) => text([PSQL_COLUMN, ...lines.map(csv)]),
    'psql expanded': (lines) => records(lines, (line, n) => [`-[ RECORD ${n} ]------`, `${PSQL_COLUMN} | ${line}`]),
    'psql expanded, border 0': (lines) => records(lines, (line, n) => [`* Record ${n}   `, `${PSQL_COLUMN} ${line}`]),
    'psql expanded, border 2': (lines) =>
      records(lines, (line, n) => [`+-[ RECORD ${n} ]------+`, `| ${PSQL_COLUMN} | ${line} |`]),
    'psql expanded, unaligned': (lines) => records(lines, (line) => [`${PSQL_COLUMN}|${line}`, '']),
    'psql expanded, CSV': (lines) => records(lines, (line) => [`${PSQL_COLUMN},${csv(line)}`]),
    'psql session': (lines) =>
      `${text(['lib=# \\timing', 'Timing is on.', 'lib=# SET jit = off;', 'SET', 'lib=# EXPLAIN', 'lib-# SELECT 1;'])}${aligned(lines)}Time: 1.204 ms\nlib=# `,
    auto_explain: (lines) =>
      text([
        '2026-03-09 10:15:42.118 UTC [412] LOG:  duration: 0.412 ms  plan:',
        ...['Query Text: SELECT 1;', ...lines].map((line) => `\t${line}`),
      ]),
    'pgAdmin CSV': (lines) => text([PSQL_COLUMN, ...lines].map(quoted)),
    'DBeaver text': (lines) => {
      const width = widest(lines, PSQL_COLUMN.length);
      return text([
        `${PSQL_COLUMN.padEnd(width)}|`,
        `${'-'.repeat(width)}+`,
        ...lines.map((l) => `${l.padEnd(width)}|`),
      ]);
    },
    'Markdown table': (lines) => text([PSQL_COLUMN, '----------', ...lines].map((line) => `|${line}|`)),
  }),
  ...byClient('mysql', {
    'mysql table': table,
    'mysql table, no column name': (lines) => text(box(lines, MYSQL_COLUMN).slice(2)),
    'mysql batch': (lines) => text([MYSQL_COLUMN, ...lines.map((line) => line.replaceAll('\\', '\\\\'))]),
    'mysql CSV': (lines) => text([MYSQL_COLUMN, ...lines.map(csv)]),
    'mysql vertical': (lines) =>
      records(lines, (line, n) => [`${'*'.repeat(27)} ${n}. row ${'*'.repeat(27)}`, `${MYSQL_COLUMN}: ${line}`]) +
      text([inSet(lines)]),
    'mysql session': (lines) => `mysql> EXPLAIN\n    -> SELECT 1;\n${table(lines)}mysql> `,
    'mysql verbose': (lines) => `--------------\nEXPLAIN SELECT 1\n--------------\n\n${table(lines)}Bye\n`,
  }),
};

const eachLine = (change: (line: string) => string) => (printed: string) =>
  text(printed.replace(/\n$/, '').split('\n').map(change));

/** What may happen to a client's output on its way to a file. */
export const pastes: Record<string, (printed: string) => string> = {
  CRLF: (printed) => printed.replaceAll('\n', '\r\n'),
  BOM: (printed) => `\ufeff${printed}`,
  colour: eachLine((line) => `\x1b[32m${line}\x1b[0m`),
  'no-break spaces': (printed) => printed.replaceAll(' ', '\u00a0'),
  'trimmed ends': eachLine((line) => line.trimEnd()),
  indented: eachLine((line) => `    ${line}`),
  'double-spaced': eachLine((line) => `${line}\n`),
  'mail quoting': (printed) => `On Monday, Ana wrote:\n${eachLine((line) => `> ${line}`)(printed)}\nAny idea why?\n`,
  Markdown: (printed) =>
    `## Result\n\nWith the hint I get this:\n\n\`\`\`text\n${printed}\n\`\`\`\n\nNote: it is slow.\n`,
  prose: (printed) => `Here is the plan.\n\n${printed}\n\nThanks for any help,\n    Ana\n`,
};

/** Breaks lines as a terminal of this width does. */
export const onScreen = (width: number) => eachLine((line) => chunks(line, width).join('\n'));

export function print(framing: string, lines: readonly string[]): string {
  const found = framings[framing];
  if (!found) throw new Error(`no framing is called ${framing}`);
  return found.print(lines);
}
