import type { Command } from '@oclif/core/command';

interface Option {
  readonly name: string;
  readonly summary: string;
  /** Absent for a switch; empty where any file or text will do. */
  readonly values?: readonly string[];
}

interface Completable {
  readonly name: string;
  readonly summary: string;
  readonly options: readonly Option[];
  /** The words that its argument may be; empty where it takes files. */
  readonly words: readonly string[];
}

const SCRIPTS = { bash, zsh, fish } as const;

export type Shell = keyof typeof SCRIPTS;

export const SHELLS = Object.keys(SCRIPTS) as Shell[];

export function completionScript(shell: Shell, commands: readonly Command.Loadable[]): string {
  return `${SCRIPTS[shell](commands.map(completable)).join('\n')}\n`;
}

function completable({ id, summary, flags, args }: Command.Loadable): Completable {
  const options = Object.entries(flags).map(([name, flag]) => ({
    name,
    summary: plain(flag.summary),
    values: flag.type === 'option' ? (flag.options ?? []) : undefined,
  }));
  return {
    name: id,
    summary: plain(summary),
    options: [...options, { name: 'help', summary: 'Show help' }],
    words: Object.values(args).flatMap((arg) => arg.options ?? []),
  };
}

/** A summary without the characters that some shell would read. */
function plain(summary = ''): string {
  return summary.replace(/[^\w ,.-]/g, '');
}

function bash(commands: readonly Completable[]): string[] {
  const cases = commands.flatMap(({ name, options, words }) => [
    ...options.flatMap((option) =>
      option.values ? `    ${name}:--${option.name}:*) words='${option.values.join(' ')}' ;;` : [],
    ),
    `    ${name}:*:-*) words='${options.map((option) => `--${option.name}`).join(' ')}' ;;`,
    `    ${name}:*) words='${words.join(' ')}' ;;`,
  ]);
  return [
    '_hintcheck() {',
    '  local words',
    `  case "\${COMP_WORDS[1]}:$3:$2" in`,
    ...cases,
    '  esac',
    `  [ "$COMP_CWORD" = 1 ] && words='${commands.map(({ name }) => name).join(' ')} --help --version'`,
    '  COMPREPLY=($(compgen -W "$words" -- "$2"))',
    '}',
    'complete -o default -F _hintcheck hintcheck',
  ];
}

function zsh(commands: readonly Completable[]): string[] {
  const action = (values: readonly string[]): string => (values.length > 0 ? `(${values.join(' ')})` : '_files');
  const spec = ({ name, summary, values }: Option): string =>
    `'*--${name}[${summary}]${values ? `:${name}:${action(values)}` : ''}'`;
  return [
    '#compdef hintcheck',
    '_hintcheck() {',
    `  local -a subcommands=(${commands.map(({ name, summary }) => `'${name}:${summary}'`).join(' ')})`,
    '  if (( CURRENT == 2 )); then _describe command subcommands; return; fi',
    '  shift words; (( CURRENT-- ))',
    '  case $words[1] in',
    ...commands.map(
      ({ name, options, words }) =>
        `    ${name}) _arguments ${options.map(spec).join(' ')} '*:argument:${action(words)}' ;;`,
    ),
    '  esac',
    '}',
    'if [[ $funcstack[1] == _hintcheck ]]; then _hintcheck "$@"; else compdef _hintcheck hintcheck; fi',
  ];
}

function fish(commands: readonly Completable[]): string[] {
  const choices = (values: readonly string[]): string => (values.length > 0 ? ` -x -a '${values.join(' ')}'` : ' -r');
  return commands.flatMap(({ name, summary, options, words }) => {
    const within = `complete -c hintcheck -n '__fish_seen_subcommand_from ${name}'`;
    return [
      `complete -c hintcheck -n __fish_use_subcommand -f -a ${name} -d '${summary}'`,
      ...(words.length > 0 ? [within + choices(words)] : []),
      ...options.map(
        (option) => `${within} -l ${option.name} -d '${option.summary}'${option.values ? choices(option.values) : ''}`,
      ),
    ];
  });
}
