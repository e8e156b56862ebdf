// Logs name their zone by abbreviations that no table resolves for sure, so times stay on the log's own clock.
import { usageError } from '../errors.js';

export interface LogTime {
  /** Milliseconds since 1970, as if the clock showed UTC. */
  readonly clock: number;
  readonly zone?: string;
}

const ZONE = /[A-Z]{1,5}\b|[+-]\d\d(?::?\d\d)?/.source;
// The groups have no names, which would cost an object for each entry.
const TIMESTAMP = new RegExp(String.raw`(\d{4}-\d\d-\d\d)[ T](\d\d):(\d\d):(\d\d)(?:[.,](\d+))? ?(${ZONE})?`, 'g');
const UNIX_TIME = /\b\d{10}\.\d{3}\b/;
const TYPED_TIME = new RegExp(
  String.raw`^(?<date>\d{4}-\d\d-\d\d)(?:[ T](?<time>\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?<zone>${ZONE})?)?$`,
);
const OFFSET = /^(?<sign>[+-])(?<hours>\d\d):?(?<minutes>\d\d)?$/;
const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

let lastDay = { date: '', start: Number.NaN };

function startOfDay(date: string): number {
  if (date !== lastDay.date) lastDay = { date, start: Date.parse(date) };
  return lastDay.start;
}

/** The latest time in a text, since a log_line_prefix may show the session's start as well. */
export function timeIn(text: string): LogTime | undefined {
  let latest: LogTime | undefined;
  for (let found = TIMESTAMP.exec(text); found; found = TIMESTAMP.exec(text)) {
    const [, date = '', hours, minutes, seconds, fraction = '', zone] = found;
    const ofDay = (Number(hours) * 60 + Number(minutes)) * MINUTE + Number(seconds) * 1000;
    const clock = startOfDay(date) + ofDay + Number(fraction.padEnd(3, '0').slice(0, 3));
    if (clock > (latest?.clock ?? 0)) latest = { clock, zone };
  }
  // Only a time in UTC can be compared with a Unix time.
  const clock = Math.round(Number(UNIX_TIME.exec(text)?.[0]) * 1000);
  return clock > (latest?.clock ?? 0) && (latest?.zone ?? 'UTC') === 'UTC' ? { clock, zone: 'UTC' } : latest;
}

export function timeText(clock: number): string {
  return new Date(clock).toISOString().slice(0, -1).replace('T', ' ');
}

export function clockOf(text: string): number {
  return Date.parse(`${text.replace(' ', 'T')}Z`);
}

/** A test for the times from `since` to `until`. Each is taken whole: "until 14:30" includes 14:30:59. */
export function periodTest(since?: string, until?: string): ((time: LogTime) => boolean) | undefined {
  if (since === undefined && until === undefined) return undefined;
  const from = since === undefined ? undefined : typedTime(since).start;
  const to = until === undefined ? undefined : typedTime(until).end;
  if (from && to && from.zone === to.zone && from.clock >= to.clock) throw usageError('--since is later than --until');
  return ({ clock, zone }) => (!from || clock >= onClockOf(zone, from)) && (!to || clock < onClockOf(zone, to));
}

function typedTime(text: string): { start: LogTime; end: LogTime } {
  const { date, time = '', zone } = TYPED_TIME.exec(text.trim())?.groups ?? {};
  const clock = clockOf(`${date} ${time || '00:00'}`);
  if (Number.isNaN(clock)) throw usageError(`"${text}" is no time; give one such as "2026-11-03 14:30"`);
  const length = { 0: DAY, 5: MINUTE, 8: 1000 }[time.length] ?? 1;
  return { start: { clock, zone }, end: { clock: clock + length, zone } };
}

function onClockOf(logZone: string | undefined, { clock, zone }: LogTime): number {
  if (zone === undefined || zone === logZone) return clock;
  const shift = offsetOf(logZone) - offsetOf(zone);
  if (!Number.isNaN(shift)) return clock + shift;
  throw usageError(`the log's times are not in ${zone}; give --since and --until on its own clock, without a zone`);
}

function offsetOf(zone = ''): number {
  if (/^(?:Z|UTC|GMT)$/.test(zone)) return 0;
  const { sign, hours, minutes = 0 } = OFFSET.exec(zone)?.groups ?? {};
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE;
}
