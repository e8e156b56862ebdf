import { DIALECT_NAMES, type DialectName } from '../src/plan/types.js';
import { bareNode, cli, library, medians, peakMemory, printTable, saved } from './measure.js';
import { type Pair, smallPair, WORKLOADS } from './workloads.js';

interface Command {
  call(texts: Pair, dialect: DialectName): unknown;
  /** Its arguments, given the paths of the texts. */
  args(files: Pair): string[];
}

const COMMANDS: Readonly<Record<string, Command>> = {
  verify: {
    call: (texts, dialect) => library.verify({ ...texts, dialect }),
    args: ({ before, after, sql }) => ['verify', before, after, '--sql', sql],
  },
  'verify, no SQL': {
    call: ({ before, after }, dialect) => library.verify({ before, after, dialect }),
    args: ({ before, after }) => ['verify', before, after],
  },
  lint: { call: ({ sql }, dialect) => library.lint({ sql, dialect }), args: ({ sql }) => ['lint', sql] },
  diff: {
    call: (texts, dialect) => library.diff({ ...texts, dialect, trees: true }),
    args: ({ before, after, sql }) => ['diff', before, after, '--sql', sql, '--tree'],
  },
  analyze: {
    call: ({ after, sql }, dialect) => library.analyze({ plan: after, sql, dialect }),
    args: ({ after, sql }) => ['analyze', after, '--sql', sql],
  },
  pin: {
    call: ({ after, sql }, dialect) => library.pin({ plan: after, sql, dialect }),
    args: ({ after, sql }) => ['pin', after, '--sql', sql],
  },
};

function argsFor(command: Command, texts: Pair, dialect: DialectName, tag = ''): string[] {
  const files = {
    before: saved(`${tag}before.txt`, texts.before),
    after: saved(`${tag}after.txt`, texts.after),
    sql: saved(`${tag}query.sql`, texts.sql),
  };
  return [...command.args(files), '--dialect', dialect];
}

export function startUp(): void {
  const rows = DIALECT_NAMES.map((dialect) => {
    const runs = Object.values(COMMANDS).map((command) => argsFor(command, smallPair(dialect), dialect));
    const [bare = 0, ...times] = medians([bareNode, ...runs.map((args) => () => cli(args))], 21);
    return [dialect, bare, ...times.map((time) => time / bare)];
  });
  printTable(
    'Start-up: the CLI on a small pair, in times `node -e 0`',
    ['engine', '`node -e 0` (ms)', ...Object.keys(COMMANDS)],
    rows,
  );
}

/** Fills a table with what `measure` gives for each command, on each workload at its size and at ten times that. */
function printGrowth(
  title: string,
  measure: (command: Command, pairs: readonly Pair[], dialect: DialectName) => number[],
): void {
  const rows = Object.entries(WORKLOADS).flatMap(([name, { size, make }]) =>
    DIALECT_NAMES.map((dialect) => {
      const pairs = [make(dialect, size), make(dialect, size * 10)];
      const [small = 0, large = 0] = pairs.map(({ before, after, sql }) => before.length + after.length + sql.length);
      const cells = Object.values(COMMANDS).map((command) =>
        measure(command, pairs, dialect)
          .map((value) => value.toFixed(0))
          .join(' → '),
      );
      return [`${name}: ${size} → ${size * 10}`, dialect, large / small, ...cells];
    }),
  );
  printTable(title, ['input', 'engine', 'bytes grow', ...Object.keys(COMMANDS)], rows);
}

export function growthInLibrary(): void {
  printGrowth('Growth through the library (ms)', (command, pairs, dialect) =>
    medians(
      pairs.map((texts) => () => command.call(texts, dialect)),
      3,
    ),
  );
}

export function growthInCli(): void {
  printGrowth('Growth through the CLI (ms)', (command, pairs, dialect) => {
    const runs = pairs.map((texts, index) => argsFor(command, texts, dialect, String(index)));
    return medians(
      runs.map((args) => () => cli(args)),
      1,
      0,
    );
  });
}

export function growthInMemory(): void {
  printGrowth('Growth of peak memory (MB)', (command, pairs, dialect) =>
    pairs.map((texts) => peakMemory(argsFor(command, texts, dialect))),
  );
}
