import { CSV_RECORD, contentOfRecord } from './csvlog.js';
import { entriesStartingWith, type LogFormat } from './format.js';
import { AUTO_EXPLAIN_ADVICE } from './postgres-message.js';

/** The process and the thread. */
const OWN_RECORD = /^\d{4}-\d\d-\d\d [\d:.]+ [^,\n]{1,10},.{0,200},p\d+,th-?\d+,/m;
/** The coordinator is `seg-1`. Each segment logs its own part of the same call. */
const OF_SEGMENT = /^[^\n]{0,400}?,(?:cmd\d+)?,seg\d+,/;
const MESSAGE_COLUMN = 18;
const COLUMNS = 30;

/** The CSV log of Greenplum and Cloudberry. */
export const greenplumLog: LogFormat = {
  name: 'greenplum-csv',
  writtenBy: (head) => (OWN_RECORD.test(head) ? ['cloudberry'] : undefined),
  nextEntry: entriesStartingWith(CSV_RECORD),
  reader: () => (record) => (OF_SEGMENT.test(record) ? undefined : contentOfRecord(record, MESSAGE_COLUMN, COLUMNS)),
  toGetPlans: AUTO_EXPLAIN_ADVICE,
};
