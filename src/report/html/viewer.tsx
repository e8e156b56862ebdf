import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { isReordered, type Operator } from '../tree/operators.js';
import type { Entry, Outline } from '../types.js';
import { classes } from './classes.js';
import { EntryList } from './entry-list.js';
import { Header } from './header.js';
import { useFragment, usePrinting, useWindowEvent } from './hooks.js';
import { modelOf, textsAt } from './model.js';
import { Panel, type PanelTab } from './panel/panel.js';
import { SourceText } from './panel/source-text.js';
import { PlansView } from './plans/plans-view.js';
import { type Spotlight, selectionOf, spotlightOf } from './selection.js';
import { StaticReport } from './static-report.js';

/** The report on a screen: the entries beside the plans, both tied to one selection. */
export function Viewer({ outline, version }: { outline: Outline; version: string }): VNode {
  const model = useMemo(() => modelOf(outline), [outline]);
  const [selection, setSelection] = useFragment();
  // Picking the same thing again brings it back into view.
  const [picks, setPicks] = useState(0);
  const spotlight = useMemo(() => spotlightOf(model, selection), [model, selection, picks]);
  const [chosenTab, setChosenTab] = useState<PanelTab>();
  const { plans } = spotlight;

  /** A text that the reader opened stays open, and follows the selection. */
  function select(
    picked?: Entry | Operator,
    tab = typeof chosenTab === 'number' ? chosenTab : (undefined as PanelTab | undefined),
  ): void {
    setSelection(selectionOf(model, plans, picked));
    setPicks(picks + 1);
    setChosenTab(tab);
  }
  useWindowEvent('keydown', ({ key }) => key === 'Escape' && select());

  const hasStage = plans !== undefined || outline.sources.length > 0;
  const isWordy = model.queries.length === 0 || outline.sections.some(({ code }) => code);
  const isSilent = model.entries.length === 0 && !isWordy;
  return (
    <>
      <main class={classes('viewer', isWordy && 'wordy', isSilent && 'plans-only', !hasStage && 'entries-only')}>
        <Header outline={outline} />
        <EntryList model={model} spotlight={spotlight} onSelect={select} />
        {plans ? (
          <>
            <PlansView key={plans} plans={plans} spotlight={spotlight} onSelect={select} />
            <Panel
              outline={outline}
              plans={plans}
              spotlight={spotlight}
              tab={chosenTab ?? fittingTab(spotlight)}
              onTab={setChosenTab}
              onSelect={select}
            />
          </>
        ) : (
          hasStage && <TextAlone outline={outline} spotlight={spotlight} />
        )}
      </main>
      {usePrinting() && <StaticReport outline={outline} version={version} />}
    </>
  );
}

function fittingTab({ entry, operator, plans }: Spotlight): PanelTab {
  if (operator || (entry && entry.label !== 'join order')) return 'details';
  return plans && isReordered(plans.trees) ? 'joins' : 'closed';
}

/** Where there is no plan to draw, the text that the selected entry points into takes its place. */
function TextAlone({ outline, spotlight: { entry, places } }: { outline: Outline; spotlight: Spotlight }): VNode {
  const [source] = entry ? textsAt(places, outline) : outline.sources;
  return (
    <section class="text-alone">
      <h2 class="toolbar">{source?.name}</h2>
      {source && <SourceText key={source.name} source={source} places={places} />}
    </section>
  );
}
