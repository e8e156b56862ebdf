import { printableJson } from '../text.js';
import type { Report } from '../types.js';

/** Goes up when a field changes its meaning or goes away. A command whose result did so names its own in `data`. */
const SCHEMA_VERSION = 1;

export function render({ data }: Pick<Report, 'data'>): string {
  return printableJson({ schemaVersion: SCHEMA_VERSION, ...data });
}
