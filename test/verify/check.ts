import { expect, test } from 'vitest';
import {
  applyFixes,
  type DialectName,
  type HintReport,
  type LintVerdict,
  lint,
  type Result,
  type Verdict,
  verify,
} from '../../src/index.js';

/** A case with `after` goes through `verify`, and any other through `lint`. */
export interface Options {
  before?: string;
  after?: string;
  hints?: string[];
  engineVersion?: string;
  schema?: string;
  /** Part of some hint's summary, or of a warning. */
  says?: string;
  /** Part of the first hint's next step, which it has only where it has no fix. */
  next?: string;
  /** The text of the first fix. */
  fix?: string;
  /** The codes of the warnings; none unless given. */
  warns?: string[];
}

/** `want` has each hint's verdict, with its cause after a colon: `effective, ignored:name-case`. */
export type Case = [name: string, sql: string | undefined, want: string, options?: Options];

type Report = HintReport<Verdict | LintVerdict>;

export function check(dialect: DialectName, cases: Case[], shared: Options = {}) {
  for (const [name, sql, want, own] of cases) {
    test(`${dialect}: ${name}`, () => {
      const options = { ...shared, ...own };
      const { hints, warnings } = run(dialect, sql, options);
      expect(verdictsOf(hints)).toBe(want);
      expect(warnings.map(({ code }) => code)).toEqual(options.warns ?? []);
      const sentences = [...hints.map(({ summary }) => summary), ...warnings.map(({ message }) => message)];
      if (options.says) expect(sentences.join('\n')).toContain(options.says);
      if (options.next)
        expect([hints[0].cause?.next, hints[0].fix]).toEqual([expect.stringContaining(options.next), undefined]);
      if (options.fix) expect(hints.find(({ fix }) => fix)?.fix?.text).toBe(options.fix);
      if (sql) expectFixesToWork(dialect, sql, hints, options);
    });
  }
}

function run(dialect: DialectName, sql: string | undefined, { before, after, hints, engineVersion, schema }: Options) {
  const result: Result & { hints: readonly Report[] } =
    after === undefined
      ? lint({ dialect, engineVersion, schema, sql: sql ?? '' })
      : verify({ dialect, engineVersion, sql, before, after, hints, schema });
  return result;
}

function expectFixesToWork(dialect: DialectName, sql: string, hints: readonly Report[], options: Options) {
  for (const { fix, cause } of hints) {
    if (!fix?.edits.length) continue;
    const fixed = applyFixes(sql, [fix]);
    const faults = (reports: readonly Report[]) =>
      reports.filter((one) => one.cause?.message === cause?.message).length;
    if (options.after !== undefined && fix.text.startsWith('add ')) {
      // An added hint asks for another plan, which the case does not have. It must at least be sound.
      const { hints: added, warnings } = run(dialect, fixed, { engineVersion: options.engineVersion });
      expect([verdictsOf(added), warnings], fixed).toEqual([expect.stringMatching(/^ok(?:, ok)+$/), []]);
    } else expect(faults(run(dialect, fixed, options).hints), fixed).toBeLessThan(faults(hints));
  }
}

export function verdictsOf(hints: readonly Report[]): string {
  return hints.map(({ verdict, cause }) => (cause ? `${verdict}:${cause.code}` : verdict)).join(', ');
}
