import { describe, expect, it } from 'vitest';
import { NameSets } from '../../src/hints/rules/name-sets.js';

function filed(...sets) {
  const index = new NameSets();
  for (const letters of sets) index.add(new Set(letters), letters);
  return index;
}

describe('sets of names', () => {
  const index = filed('cd', 'abcd', 'xy', 'cba', 'ab', 'az');

  it.each([
    ['same', ['cba']],
    ['nested', ['abcd', 'ab']],
    ['crossing', ['cd', 'az']],
  ])('finds the %s ones, in the order that they were added', (way, expected) => {
    expect(index.overlapping(new Set('abc'), [way])).toEqual(expected);
  });

  it('never finds a set that shares no name', () => {
    expect(index.overlapping(new Set('q'), ['same', 'nested', 'crossing'])).toEqual([]);
  });

  it('leaves nothing of one search for the next', () => {
    index.overlapping(new Set('x'), ['same']);
    expect(index.overlapping(new Set('xy'), ['same'])).toEqual(['xy']);
  });
});
