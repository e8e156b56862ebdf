import { cpus } from 'node:os';
import { auditAtItsLimits, auditLogs, profiles } from './audit.js';
import { growthInCli, growthInLibrary, growthInMemory, startUp } from './commands.js';
import { gate } from './gate.js';
import { clients, parsers } from './parsers.js';
import { memory, peer } from './peer.js';
import { report } from './report.js';
import { sources } from './sources.js';
import { tuning } from './tune.js';

const SECTIONS: Readonly<Record<string, () => unknown>> = {
  peer,
  parsers,
  framings: clients,
  'start-up': startUp,
  memory,
  gate: () => gate(1000, 9),
  'gate-large': () => gate(10_000, 3),
  sources,
  audit: auditLogs,
  'audit-limits': auditAtItsLimits,
  profiles,
  report,
  'growth-library': growthInLibrary,
  'growth-cli': growthInCli,
  'growth-memory': growthInMemory,
  tune: tuning,
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(SECTIONS, name));
if (unknown) throw new Error(`"${unknown}" is no section; choose from ${Object.keys(SECTIONS).join(', ')}`);

console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0]?.model}`);
for (const [name, run] of Object.entries(SECTIONS)) if (asked.length === 0 || asked.includes(name)) await run();
