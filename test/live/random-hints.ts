// Seeded random pg_hint_plan hints for a random statement: mostly sound, at times with the slips that people make.
import type { Dice } from './depot.js';
import type { RandomQuery } from './random-query.js';

const INDEXES: Record<string, string[]> = {
  hubs: ['hubs_pkey'],
  vans: ['vans_pkey'],
  senders: ['senders_pkey', 'senders_hub'],
  parcels: ['parcels_pkey', 'parcels_weight', 'parcels_sender'],
  stops: ['stops_parcel'],
};

/** One to three hints, no two on the same names. */
export function randomHints(roll: Dice, query: RandomQuery): string[] {
  const hints = Array.from({ length: roll.pick([1, 1, 2, 3]) }, () => {
    const canJoin = query.levels.some(({ length }) => length > 1);
    if (roll.chance(7)) return `Set(enable_${roll.pick(['hashjoin', 'nestloop', 'mergejoin', 'seqscan'])} off)`;
    return canJoin && roll.chance(60) ? joinHint(roll, query) : scanHint(roll, query);
  });
  const namesIn = (hint: string) => String(hint.match(/\w+/g)?.slice(1).sort());
  return hints.filter((hint, at) => hints.findIndex((other) => namesIn(other) === namesIn(hint)) === at);
}

function scanHint({ pick, chance }: Dice, { levels, aliases }: RandomQuery) {
  const { name: alias, table = '' } = pick(levels.flat().filter((member) => member.table));
  const name = chance(85) ? alias : pick([table, table, alias.toUpperCase(), pick(aliases), 'stops_early']);
  const scan = pick(['SeqScan', 'IndexScan', 'IndexOnlyScan', 'BitmapScan']);
  return pick([
    `${scan}(${name})`,
    `${scan}(${name})`,
    `No${scan}(${name})`,
    `${pick(['IndexScan', 'BitmapScan'])}(${name} ${chance(90) ? pick(INDEXES[table]) : 'missing'})`,
    `Parallel(${name} 2 hard)`,
  ]);
}

function joinHint({ below, pick, chance, shuffled }: Dice, { levels, aliases }: RandomQuery) {
  const level = pick(levels.filter(({ length }) => length > 1));
  // Relations that are written first are the likeliest to have a condition between them.
  const members = (chance(60) ? level : shuffled(level)).slice(0, pick([2, 2, 2, 3, 3, 4]));
  const names = shuffled(members.map(({ name }) => name));
  if (chance(12)) names[0] = pick(aliases);
  const [list, method] = [names.join(' '), pick(['HashJoin', 'MergeJoin', 'NestLoop'])];
  return pick([
    `${method}(${list})`,
    `${method}(${list})`,
    `${method}(${list})`,
    `No${method}(${list})`,
    `Leading(${list})`,
    `Leading(${names.reduce((left, right) => `(${left} ${right})`)})`,
    pick([`Memoize(${list})`, `Rows(${list} #${1000 + below(9000)})`]),
  ]);
}
