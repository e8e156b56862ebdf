import { check } from '../verify/check.js';
import { ahead, ONE, THREE, TWO } from '../verify/shop.js';

const RISK = { warns: ['hint-at-risk'] };
const MANUAL = { warns: ['manual-disagrees'] };
const FULL = TWO.replace('JOIN', 'FULL JOIN');

check('cloudberry', [
  ['only the first comment counts', `/*+ SeqScan(c) */ ${ahead('SeqScan(o)')}`, 'ok, ignored:second-comment'],
  ['a comment after a star', `SELECT * /*+ SeqScan(o) */ ${ONE}`, 'ignored:misplaced-hint'],
  ['a comment after SELECT', `SELECT /*+ SeqScan(o) */ * ${ONE}`, 'ok'],
  ['a nested comment', ahead('SeqScan(o) /* why */'), 'ignored:nested-comment'],
  ['a motion hint', ahead('Broadcast(c)'), 'invalid:unknown-keyword', { says: 'no hints for Motions' }],
  [
    "the manual's nested Leading",
    ahead('Leading(i (o c))', THREE),
    'invalid:syntax-error',
    { ...MANUAL, fix: 'Leading((i (o c)))' },
  ],
  [
    "the manual's bare setting",
    ahead('SeqScan(o) optimizer_enable_tablescan=on'),
    'ok, invalid:unknown-keyword',
    { ...MANUAL, fix: 'Set(optimizer_enable_tablescan on)' },
  ],
  [
    "the manual's comment without a plus",
    `/*Set(enable_sort off)*/ SELECT * ${ONE}`,
    'ignored:not-a-hint-comment',
    MANUAL,
  ],
  [
    "the manual's hash join without a condition",
    ahead('HashJoin(o c)', 'FROM orders o, customers c'),
    'ok',
    { warns: ['hint-at-risk', 'manual-disagrees'] },
  ],
  [
    'hints that make GPORCA fall back',
    ahead('TidScan(o) IndexScanRegexp(c pkey)'),
    'ok, ok',
    { warns: ['hint-at-risk', 'hint-at-risk'] },
  ],
  ['MergeJoin on an inner join', ahead('MergeJoin(o c)'), 'ok', { ...RISK, says: 'only to a full join' }],
  ['MergeJoin on a full join', ahead('MergeJoin(o c)', FULL), 'ok'],
  ['NestLoop on a full join', ahead('NestLoop(o c)', FULL), 'ok', RISK],
  ['NestLoop on an inner join', ahead('NestLoop(o c)'), 'ok'],
  ['Parallel, whichever optimizer plans', ahead('Parallel(o 2)'), 'unverifiable:optimizer-ignores'],
  ['two scans, whichever optimizer plans', ahead('NoSeqScan(o) NoBitmapScan(o)'), 'unverifiable:overridden, ok'],
  ['Rows with GPORCA off', `SET optimizer = off; ${ahead('Rows(o c #5)')}`, 'ignored:optimizer-ignores'],
  ['Rows with GPORCA on', `SET optimizer = on; ${ahead('Rows(o c #5)')}`, 'ok'],
  [
    'a switch against the hint',
    ahead('IndexScan(o) Set(optimizer_enable_indexscan off)'),
    'ok, ok',
    { ...RISK, says: 'optimizer_enable_indexscan is off' },
  ],
  ['a switch of another method', ahead('IndexScan(o) Set(optimizer_enable_tablescan off)'), 'ok, ok'],
]);
