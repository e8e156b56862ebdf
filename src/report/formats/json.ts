import { printableJson } from '../text.js';
import type { Report } from '../types.js';

/** Goes up when a field changes its meaning or goes away. */
const SCHEMA_VERSION = 1;

export function render({ data }: Report): string {
  return printableJson({ schemaVersion: SCHEMA_VERSION, ...data });
}
