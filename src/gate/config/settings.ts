import picomatch from 'picomatch';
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

export function matcherOf(globs: readonly string[]): (file: string) => boolean {
  const portable = globs.map(portableGlob);
  const ignore = portable.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const matches = picomatch(
    portable.filter((glob) => !glob.startsWith('!')),
    { ignore, dot: true },
  );
  return (file) => matches(file);
}

/** An override that matches none of `files` is refused, since what it expects would go unchecked. */
export function requireSoundOverrides(config: Config, files: readonly string[]): void {
  for (const [index, override] of (config.written.overrides ?? []).entries()) {
    const refuse = (key: string, message: string): never => {
      throw configError(config, ['overrides', index, key], `"overrides[${index}].${key}" ${message}`);
    };
    if (!files.some(matcherOf(listOf(override.files)))) refuse('files', 'matches none of the files under "queries"');
    for (const key of ['dialect', 'encoding', 'schema'] as const) {
      if (override[key] && override.statement !== undefined) refuse(key, 'is set for a whole file, not a statement');
    }
  }
}

export function settingsByFile(written: WrittenConfig): (file: string) => FileSettings {
  const { dialect, encoding, schema, engineVersion, maxCostGrowth, rules = {}, overrides = [] } = written;
  const base: QuerySettings = { dialect, encoding, schema, engineVersion, maxCostGrowth, rules, expect: [] };
  const scoped = overrides.map((override) => ({ override, matches: matcherOf(listOf(override.files)) }));
  return (file) => {
    const own = scoped.filter(({ matches }) => matches(file)).map(({ override }) => override);
    return {
      of: (statement) =>
        own
          .filter((one) => one.statement === undefined || String(one.statement) === statement)
          .reduce(overridden, base),
      named: own.flatMap(({ statement }) => (statement === undefined ? [] : String(statement))),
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
