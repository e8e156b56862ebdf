export type DecisionKind =
  | 'join-order'
  | 'build-side'
  | 'join-method'
  | 'movement'
  | 'scan'
  | 'runtime-filter'
  | 'memoize'
  | 'parallel'
  | 'aggregation'
  | 'optimizer';
