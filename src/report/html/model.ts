// An outline with its entries tied to the operators that they are about.
import { groupBy, lazy, unique } from '../../collections.js';
import type { Place } from '../../problems/types.js';
import type { SourceFile } from '../../source-file.js';
import { type PlanPair, treesOf } from '../tree/operators.js';
import type { Drawing, Entry, Outline } from '../types.js';
import { type Ties, tiesBetween } from './ties.js';

export interface ReportModel {
  readonly outline: Outline;
  /** Of all sections, in order. */
  readonly entries: readonly Entry[];
  /** One for each drawing. Each is linked when it is first looked at. */
  readonly queries: readonly (() => QueryPlans)[];
  /** The index in `queries` of an entry's plans. */
  queryOf(entry: Entry): number | undefined;
}

/** The plans of one query, with all that the report says about them. */
export interface QueryPlans extends Ties {
  /** Its index in `queries`. */
  readonly number: number;
  readonly title: string | undefined;
  readonly trees: PlanPair;
  readonly texts: readonly SourceFile[];
}

export function modelOf(outline: Outline): ReportModel {
  const listed = outline.sections.flatMap(({ title, drawing, entries = [] }) => {
    const shared = drawing ?? outline.drawing ?? entries.findLast((entry) => entry.drawing)?.drawing;
    return entries.map((entry) => ({ entry, title, drawing: entry.drawing ?? shared }));
  });
  const byDrawing = groupBy(listed, ({ drawing }) => drawing);
  const drawings = unique([outline.drawing, ...byDrawing.keys()]).filter((drawing) => drawing !== undefined);
  const numbers = new Map<Drawing | undefined, number>(drawings.map((drawing, index) => [drawing, index]));
  const queryNumbers = new Map(listed.map(({ entry, drawing }) => [entry, numbers.get(drawing)]));

  function plansOf(drawing: Drawing, number: number): QueryPlans {
    const own = byDrawing.get(drawing) ?? [];
    const entries = own.map(({ entry }) => entry);
    const trees = treesOf(drawing);
    const isOfSection = drawing !== outline.drawing;
    return {
      number,
      title: isOfSection ? own[0]?.title : undefined,
      trees,
      texts: isOfSection ? textsAt([...trees, ...entries.flatMap(placesOf)], outline) : outline.sources,
      ...tiesBetween(entries, trees),
    };
  }

  return {
    outline,
    entries: listed.map(({ entry }) => entry),
    queries: drawings.map((drawing, number) => lazy(() => plansOf(drawing, number))),
    queryOf: (entry) => queryNumbers.get(entry),
  };
}

export function placesOf({ place, marks = [] }: Entry): readonly Place[] {
  return place ? [place, ...marks] : marks;
}

/** The report's texts that these places are in, in the places' order. */
export function textsAt(places: readonly Place[], { sources }: Outline): SourceFile[] {
  return unique(places.map(({ file }) => file)).flatMap((file) => sources.find(({ name }) => name === file) ?? []);
}
