// libpq's password file. The pgpass package passes it over where PGPASSWORD is set but empty, as CI leaves it.
import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Address } from '../address.js';

const IS_WINDOWS = process.platform === 'win32';
const OTHERS_HAVE_ACCESS = 0o077;

/** `localhost` stands for the folder that libpq was built with, which is one of these. */
const DEFAULT_SOCKET_FOLDERS = ['/var/run/postgresql', '/run/postgresql', '/tmp'];

const FIELD = String.raw`((?:\\.|[^\\:])*)`;
const ENTRY = new RegExp(`^(?!#)${Array(5).fill(FIELD).join(':')}`);

export async function passwordFromFile({ host, port, user, dbname = user }: Address): Promise<string | undefined> {
  const hosts = DEFAULT_SOCKET_FOLDERS.includes(host) ? [host, 'localhost'] : [host];
  const login = [hosts, [String(port)], [dbname], [user]];
  const entry = (await readPasswordFile())
    .split(/\r?\n/)
    .map((line) => ENTRY.exec(line)?.slice(1))
    .find(
      (fields) => fields && login.every((names, at) => fields[at] === '*' || names.includes(unescaped(fields[at]))),
    );
  return unescaped(entry?.at(-1)) || undefined;
}

async function readPasswordFile(): Promise<string> {
  const { PGPASSFILE, APPDATA = '' } = process.env;
  const path = PGPASSFILE || (IS_WINDOWS ? join(APPDATA, 'postgresql', 'pgpass.conf') : join(homedir(), '.pgpass'));
  const file = await stat(path).catch(() => undefined);
  if (!file?.isFile()) return '';
  if (IS_WINDOWS || !(file.mode & OTHERS_HAVE_ACCESS)) return readFile(path, 'utf8').catch(() => '');
  process.emitWarning(`${path} is not read, since others have access to it: chmod 600 it`);
  return '';
}

function unescaped(field = ''): string {
  return field.replace(/\\(.)/g, '$1');
}
