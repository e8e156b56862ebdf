import type { VNode } from 'preact';
import { capitalised, count, counted, duration } from '../../../words.js';
import type { DrawnOperator } from '../../tree/operators.js';
import { rowsText } from '../../tree/wording.js';
import type { Entry } from '../../types.js';
import { EntryTitle } from '../entry.js';
import { OperatorName } from '../plans/operator-name.js';

interface OperatorFactsProps {
  readonly operator: DrawnOperator;
  readonly compared: boolean;
  readonly entries: readonly Entry[];
  onSelect(picked: Entry | DrawnOperator): void;
}

/** An operator's numbers, those of its counterpart, and the hints, changes and findings that concern it. */
export function OperatorFacts({ operator, compared, entries, onSelect }: OperatorFactsProps): VNode {
  const { other } = operator;
  return (
    <div class="facts">
      <dl>
        <dt>{compared && capitalised(operator.side)}</dt>
        <dd>
          <OperatorName operator={operator} />
          <p class="muted">{factsText(operator)}</p>
        </dd>
        {compared && <dt>{operator.side === 'after' ? 'Before' : 'After'}</dt>}
        {compared && !other && <dd class="muted">{missingText(operator)}</dd>}
        {other && (
          <dd>
            <button type="button" class="link" title="Go to the counterpart (Enter)" onClick={() => onSelect(other)}>
              <OperatorName operator={other} />
            </button>
            <p class="muted">{factsText(other)}</p>
          </dd>
        )}
      </dl>
      {entries.map((entry) => (
        <button type="button" class={`mention ${entry.tone}`} onClick={() => onSelect(entry)}>
          <EntryTitle entry={entry} /> <span class="text">{entry.message}</span>
        </button>
      ))}
    </div>
  );
}

function missingText({ kind }: DrawnOperator): string {
  return kind === 'join' ? 'No join there brings just these tables together.' : 'No counterpart.';
}

function factsText(operator: DrawnOperator): string {
  const { ownTimeMs, timeMs, rowsRemovedByFilter, spilled, cost } = operator;
  const facts = [
    rowsText(operator),
    rowsRemovedByFilter && `${counted(rowsRemovedByFilter, 'row')} filtered out`,
    ownTimeMs !== undefined && `${duration(ownTimeMs)} of its own`,
    timeMs !== undefined && timeMs !== ownTimeMs && `${duration(timeMs)} with its inputs`,
    spilled && 'spilled to disk',
    cost !== undefined && `cost ${count(cost)}`,
  ];
  return facts.filter(Boolean).join(' · ');
}
