import { ddlOf, type ScriptDdl } from '../catalog/read.js';
import { type Token, unquote } from '../sql/lexer.js';
import type { Statement } from '../sql/types.js';
import { assignmentsOf } from './demands.js';
import type { Hint } from './hint.js';
import { splitArguments } from './languages/assignments.js';

/** What earlier statements of a script have set up. */
export interface Session {
  readonly settings: ReadonlyMap<string, string>;
  readonly ddl?: ScriptDdl;
}

const SCOPE = /^(?:session|local|global)$/;
const SYSTEM_VARIABLE = /^@@(?:(?:session|local|global)\.)?/;

export const NEW_SESSION: Session = { settings: new Map() };

/** What holds for all of a script's statements: the DDL among them. */
export function sessionOf(sql: string, statements: readonly Statement[]): Session {
  return {
    ...NEW_SESSION,
    ddl: ddlOf(sql, statements),
  };
}

/** A setting that a statement makes or, without a `value`, resets. */
interface SettingChange {
  readonly name: string;
  readonly value?: Token;
}

/** Follows SET, RESET and set_config(), which later hints depend on. */
export function sessionAfter(statement: Statement, session: Session): Session {
  const changes = settingsChangedBy(statement);
  if (changes.length === 0) return session;
  const settings = new Map(session.settings);
  for (const { name, value } of changes) {
    if (value) settings.set(name, plainText(value));
    else if (name === 'all') settings.clear();
    else settings.delete(name);
  }
  return { ...session, settings };
}

export function settingsChangedBy({ tokens, relations }: Statement): SettingChange[] {
  const verb = tokens[0]?.key;
  if (verb === 'reset') return [{ name: settingName(tokens.slice(1)) }];
  if (verb === 'set') return splitArguments(tokens.slice(1)).flatMap(assignmentIn);
  return verb === 'select' && relations.length === 0 ? setConfigCalls(tokens) : [];
}

function assignmentIn(tokens: readonly Token[]): SettingChange[] {
  const assignAt = tokens.findIndex(({ key }) => key === '=' || key === 'to');
  return assignAt < 0 ? [] : [{ name: settingName(tokens.slice(0, assignAt)), value: tokens[assignAt + 1] }];
}

function setConfigCalls(tokens: readonly Token[]): SettingChange[] {
  return tokens.flatMap(({ key }, index) => {
    const name = key === 'set_config' ? tokens[index + 2] : undefined;
    return name?.type === 'string' ? [{ name: plainText(name), value: tokens[index + 4] }] : [];
  });
}

function settingName(tokens: readonly Token[]): string {
  const words = tokens.slice(SCOPE.test(tokens[0]?.key ?? '') ? 1 : 0);
  return words.map(plainText).join('').replace(SYSTEM_VARIABLE, '');
}

function plainText({ text }: Token): string {
  return unquote(text).toLowerCase();
}

/** The session's settings, and over them those that the hints make. */
export function settingsInForce(hints: readonly Hint[], { settings }: Session): Map<string, string> {
  const assignments = hints.flatMap(({ demand }) => assignmentsOf(demand));
  return new Map([...settings, ...assignments.map(({ name, value }) => [name, value] as const)]);
}
