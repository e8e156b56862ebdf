import { readBatch } from './batch.js';
import { readBox } from './box.js';
import { readDocument } from './document.js';
import type { Framing } from './framing.js';
import { readJsonRows } from './json-rows.js';
import { readNumberedGrid } from './numbered-grid.js';
import { readPlain } from './plain.js';
import { readPrintedRows } from './printed-rows.js';
import { readRecords } from './records.js';

/** The first that accepts a line reads the result set. */
export const FRAMINGS: readonly Framing[] = [
  readJsonRows,
  readPrintedRows,
  readDocument,
  readRecords,
  readBox,
  readNumberedGrid,
  readBatch,
  readPlain,
];
