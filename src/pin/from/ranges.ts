import type { Range } from '../../sql/token-stream.js';
import type { JoinRange } from '../../sql/types.js';

export function includes(outer: Range, inner: Range): boolean {
  return outer.from <= inner.from && inner.to <= outer.to;
}

export function isSame(one: Range, other: Range): boolean {
  return one.from === other.from && one.to === other.to;
}

export function sizeOf({ from, to }: Range): number {
  return to - from;
}

export function halvesOf({ from, middle, to }: JoinRange): [left: Range, right: Range] {
  return [
    { from, to: middle },
    { from: middle, to },
  ];
}

/** The smallest range that includes them all. That of none is included in every range. */
export function hullOf(ranges: readonly Range[]): Range {
  return {
    from: ranges.reduce((least, { from }) => Math.min(least, from), Number.POSITIVE_INFINITY),
    to: ranges.reduce((most, { to }) => Math.max(most, to), 0),
  };
}

export function smallest<R extends Range>(ranges: readonly R[]): R | undefined {
  return ranges.reduce<R | undefined>((least, one) => (least && sizeOf(least) <= sizeOf(one) ? least : one), undefined);
}
