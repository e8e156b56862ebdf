/** The first line of something that the server or its driver said. */
interface MessageHead {
  readonly severity: MessageSeverity;
  readonly text: string;
}

export type MessageSeverity = keyof typeof SEVERITIES;

/** PostgreSQL translates these words. */
const SEVERITIES = {
  error: 'ERROR|FATAL|PANIC|FEHLER|ERREUR|ERRORE|ERRO|ОШИБКА|错误|エラー|오류',
  notice: 'LOG|INFO|NOTICE|WARNING|DEBUG[1-5]?|HINWEIS|WARNUNG|СООБЩЕНИЕ|ИНФОРМАЦИЯ|日志|信息|注意|警告',
  detail: 'DETAIL|Detail|DÉTAIL|DETALLE|ПОДРОБНОСТИ|描述|详细信息|詳細',
  aside: 'HINT|CONTEXT|QUERY|LOCATION|TIP|ASTUCE|ПОДСКАЗКА|提示',
  statement: 'STATEMENT',
} as const;

const SEVERITY_NAMES = Object.keys(SEVERITIES) as MessageSeverity[];
const ANY_SEVERITY = SEVERITY_NAMES.map((name) => `(?<${name}>${SEVERITIES[name]})`).join('|');

const PREFIXES = [
  // psql, reading a script
  String.raw`psql(?:\.exe)? ?:.{0,300}?`,
  // log_line_prefix
  String.raw`[\d[<].{0,200}?[ :\]>]`,
  // JDBC tools and Python's drivers
  String.raw`(?:SQL Error|[\w.]{1,80}(?:Exception|Error))\b.{0,40}?: `,
];

const POSTGRES_MESSAGE = new RegExp(`^(?:${PREFIXES.join('|')})?(?:${ANY_SEVERITY}) ?[:：](?: {1,2}|$)`);
const MYSQL_ERROR = /^(?:ERROR \d{1,5}(?: \(\w{5}\))?(?: at line \d+.{0,300}?)?|SQL Error(?: \[\w+\]){1,2}): /;
/** Drivers hand over a message without its severity. */
const BARE_ERROR = /^(?:ORCA failed to|insert statement with hint|errCode = \d|Getting (?:syntax|analyzing) error)/;

export function messageHead(text: string): MessageHead | undefined {
  const match = POSTGRES_MESSAGE.exec(text);
  const severity = match && SEVERITY_NAMES.find((name) => match.groups?.[name]);
  if (severity) return { severity, text: text.slice(match[0].length) };
  const prefix = BARE_ERROR.test(text) ? '' : MYSQL_ERROR.exec(text)?.[0];
  return prefix === undefined ? undefined : { severity: 'error', text: text.slice(prefix.length) };
}
