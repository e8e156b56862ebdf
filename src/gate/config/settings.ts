import picomatch from 'picomatch';
import { groupBy, unique } from '../../collections.js';
import type { DialectName } from '../../plan/types.js';
import { portableGlob } from '../paths.js';
import { type Config, configError, listOf } from './load.js';
import type { Override, RuleLevel, WrittenConfig } from './schema.js';

/** The config as it stands for one query. */
export interface QuerySettings
  extends Pick<Override, 'encoding' | 'schema' | 'engineVersion' | 'maxCostGrowth' | 'lintOnly' | 'parameters'> {
  readonly dialect: DialectName;
  readonly rules: Readonly<Record<string, RuleLevel | undefined>>;
  readonly expect: readonly string[];
}

export interface FileSettings {
  of(statement?: string): QuerySettings;
  /** The statements that overrides name. */
  readonly named: readonly string[];
}

const PATTERN_SIGN = /[*?!()[\]{}\\]/;

function matcherOf(globs: readonly string[]): (file: string) => boolean {
  const portable = globs.map(portableGlob);
  const ignore = portable.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const matches = picomatch(
    portable.filter((glob) => !glob.startsWith('!')),
    { ignore, dot: true },
  );
  return (file) => matches(file);
}

/** The files that `globs` name outright. Undefined where one of them is a pattern. */
function plainNames(globs: readonly string[]): string[] | undefined {
  const portable = globs.map(portableGlob);
  return portable.some((glob) => PATTERN_SIGN.test(glob)) ? undefined : unique(portable);
}

export function matchesAny(globs: readonly string[], files: ReadonlySet<string>): boolean {
  return plainNames(globs)?.some((name) => files.has(name)) ?? [...files].some(matcherOf(globs));
}

/** An override that matches none of `files` is refused, since what it expects would go unchecked. */
export function requireSoundOverrides(config: Config, files: readonly string[]): void {
  const known = new Set(files);
  for (const [index, override] of (config.written.overrides ?? []).entries()) {
    const refuse = (key: string, message: string): never => {
      throw configError(config, ['overrides', index, key], `"overrides[${index}].${key}" ${message}`);
    };
    if (!matchesAny(listOf(override.files), known)) refuse('files', 'matches none of the files under "queries"');
    for (const key of ['dialect', 'encoding', 'schema'] as const) {
      if (override[key] && override.statement !== undefined) refuse(key, 'is set for a whole file, not a statement');
    }
  }
}

export function settingsByFile(written: WrittenConfig): (file: string) => FileSettings {
  const { dialect, encoding, schema, engineVersion, maxCostGrowth, rules = {}, overrides = [] } = written;
  const base: QuerySettings = { dialect, encoding, schema, engineVersion, maxCostGrowth, rules, expect: [] };
  // Looked up by file and by statement, since a config may have an override for each.
  const scoped = overrides.map((override, order) => ({ override, order, names: plainNames(listOf(override.files)) }));
  const byName = groupBy(
    scoped.flatMap((one) => (one.names ?? []).map((name) => ({ name, one }))),
    ({ name }) => name,
  );
  const patterns = scoped.flatMap((one) => (one.names ? [] : { one, matches: matcherOf(listOf(one.override.files)) }));
  return (file) => {
    const own = [...(byName.get(file) ?? []), ...patterns.filter(({ matches }) => matches(file))].map(({ one }) => one);
    const byStatement = groupBy(own, ({ override }) => override.statement?.toString());
    return {
      of: (statement) =>
        unique([undefined, statement])
          .flatMap((name) => byStatement.get(name) ?? [])
          .sort((one, other) => one.order - other.order)
          .map(({ override }) => override)
          .reduce(overridden, base),
      named: [...byStatement.keys()].filter((name) => name !== undefined),
    };
  };
}

function overridden(
  settings: QuerySettings,
  { files: _, statement: __, rules, expect, ...rest }: Override,
): QuerySettings {
  // A version and a schema are those of one engine.
  const inherited =
    rest.dialect && rest.dialect !== settings.dialect
      ? { ...settings, engineVersion: undefined, schema: undefined }
      : settings;
  return {
    ...inherited,
    ...rest,
    rules: { ...settings.rules, ...rules },
    expect: [...settings.expect, ...listOf(expect)],
  };
}
