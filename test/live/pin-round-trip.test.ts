import { beforeAll, expect, test } from 'vitest';
import { groupBy } from '../../src/collections.js';
import { ownDatabase } from './database.js';
import { DEPOT } from './depot.js';
import { DEPOT_VIEWS } from './random-query.js';
import { roundTrips } from './round-trip.js';
import { describeOn, sql } from './servers.js';

const QUERIES = Number(process.env.HINTCHECK_TEST_QUERIES ?? 100);
const SEED = Number(process.env.HINTCHECK_TEST_SEED ?? 1);
const JOINS_AND_SCANS = /join|side|scan|parallel|pruning/;

describeOn('HINTCHECK_TEST_URL', 'pin on random statements', (admin) => {
  const url = ownDatabase(admin, 'pin_round_trip');
  beforeAll(async () => {
    await sql(url, DEPOT + DEPOT_VIEWS);
    // Otherwise autovacuum may make index-only scans cheaper in the middle of the test.
    await sql(url, 'VACUUM');
  }, 60_000);

  test('brings a plan back after the costs change, or has said what it may lose', { timeout: 3_600_000 }, async () => {
    const trips = await roundTrips(url, QUERIES, SEED);
    const lost = trips.filter((trip) => trip.lost.length > 0);
    const unwarned = lost.filter(({ warned }) => !warned);
    const harmed = trips.filter((trip) => trip.harmed);
    const byKind = groupBy(lost, (trip) => trip.lost[0].kind);
    const figures = {
      moved: trips.filter(({ moved }) => moved).length,
      back: QUERIES - lost.length,
      backInJoinsAndScans: trips.filter((trip) => !trip.lost.some(({ kind }) => JOINS_AND_SCANS.test(kind))).length,
      withoutWarning: trips.filter(({ pinned }) => pinned.warnings.length === 0).length,
      backWithoutWarning: trips.filter((trip) => trip.pinned.warnings.length + trip.lost.length === 0).length,
      lostUnwarned: unwarned.length,
      harmed: harmed.length,
      firstLost: Object.fromEntries(Array.from(byKind, ([kind, { length }]) => [kind, length])),
    };
    process.stderr.write(`Of ${QUERIES} plans: ${JSON.stringify(figures)}\n`);
    expect(figures.moved).toBeGreaterThan(QUERIES * 0.8);
    expect(figures.back).toBeGreaterThan(QUERIES * 0.75);
    expect(unwarned.map(({ pinned }) => pinned.sql)).toEqual([]);
    expect(harmed.map(({ pinned }) => pinned.sql)).toEqual([]);
  });
});
