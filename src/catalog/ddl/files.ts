// DDL as tools write it: a dump, a migration with its undoing, or what a MySQL client prints for SHOW CREATE.

/** Where goose, sql-migrate, dbmate, tern and MyBatis Migrations start the part that undoes a migration. */
const UNDOING = /^--\s*(?:\+(?:goose|migrate) down|migrate:down|-+ create above \/ drop below|\/\/\s*@undo)\b/im;

/** The rows of a dump are no SQL, and an apostrophe in one would open a string. */
const COPIED_ROWS = /^COPY [^\n]* FROM stdin;\r?\n[\s\S]*?(?:^\\\.|$(?![\s\S]))/gim;

/** The statement's cell in a box, in a vertical record and in a tab-separated row. */
const SHOWN = [
  /^\| \S+ +\| (CREATE [\s\S]*?) \|(?: [\w ]+\|)*\r?$(?=\n\+-|(?![\s\S]))/gm,
  /^ *Create [\w ]+: (CREATE [\s\S]*?)(?=^ *character_set_client:|^\*{5,} \d+\. row|^\d+ rows? in set|$(?![\s\S]))/gm,
];
const BATCH_ROW = /^[\p{L}\w$]+\t(CREATE [^\t\n]*)/gmu;

/** The text's statements that build the schema. */
export function ddlIn(text: string): string {
  const shown = [
    ...SHOWN.flatMap((cell) => Array.from(text.matchAll(cell), ([, ddl]) => ddl)),
    ...Array.from(text.matchAll(BATCH_ROW), ([, ddl = '']) => ddl.replace(/\\[nt]/g, '\n')),
  ];
  if (shown.length > 0) return shown.join('\n;');
  return (text.split(UNDOING, 1)[0] ?? '').replace(COPIED_ROWS, '');
}
