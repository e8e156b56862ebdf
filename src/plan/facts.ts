/** What an operator's text says beyond the decisions. Every field is absent where the plan does not print it. */
export interface Facts {
  /** As printed: for each loop, worker or segment where the engine counts so. */
  readonly estimatedRows?: number;
  readonly cost?: number;
  /** The cost carries a penalty, the operator's own or inherited, and is no estimate. */
  readonly penalised?: boolean;
  /** The operator itself is marked as disabled. */
  readonly disabled?: boolean;
  /** The engine says that it has no statistics here, or prints its default in their place. */
  readonly unknownStatistics?: boolean;
  /** Counted as `estimatedRows` is, so the two can be compared. */
  readonly actualRows?: number;
  readonly loops?: number;
  /** Time for each loop, inputs included. */
  readonly timeMs?: number;
  /** Time in the operator alone, for engines that print this in place of `timeMs`. */
  readonly ownTimeMs?: number;
  readonly rowsRemovedByFilter?: number;
  /** Rows of the busiest and the average worker, shard or segment. */
  readonly rowSpread?: { readonly max: number; readonly average: number };
  readonly spilled?: boolean;
  /** About how much memory would have kept it from spilling. */
  readonly wantedBytes?: number;
  /** The peak, over all instances. */
  readonly memoryBytes?: number;
  readonly workersPlanned?: number;
  /** How many segments or shards send and receive on an exchange. */
  readonly senders?: number;
  readonly receivers?: number;
  readonly partitions?: { readonly read: number; readonly total?: number };
  /** A join builds a runtime filter. False where this form prints them and there is none. */
  readonly runtimeFilter?: boolean;
  /** The plan's own reason why a join is not colocated. */
  readonly notColocatedBecause?: string;
}

/** An operator's conditions as plain SQL, without column numbers, slots or type lists. */
export interface Conditions {
  /** A join's hash or merge keys, one equality each. */
  readonly keys: readonly string[];
  /** Each key's left operand comes from the join's first input. */
  readonly keysFollowInputs: boolean;
  /** Every other condition: scan predicates, index conditions, filters, a join's residual. */
  readonly filters: readonly string[];
}
