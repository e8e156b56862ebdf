import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { count } from '../../../words.js';
import type { DrawnOperator, PlanPair } from '../../tree/operators.js';
import { useWindowEvent } from '../hooks.js';

/** The operators whose labels hold `query`, in the later plan first. A whole word, such as an alias, outranks a part. */
export function operatorsMatching(query: string, trees: PlanPair): DrawnOperator[] {
  const wanted = query.trim().toLowerCase();
  if (!wanted) return [];
  const matches = (operator: DrawnOperator | undefined): boolean =>
    operator?.label.toLowerCase().includes(wanted) ?? false;
  // A match in both plans counts once, since selecting it shows the other too.
  const isEcho = ({ side, other }: DrawnOperator): boolean => side === 'before' && matches(other);
  const found = trees.toReversed().flatMap(({ operators }) => operators.filter((one) => matches(one) && !isEcho(one)));
  const rank = ({ label }: DrawnOperator): number => (` ${label.toLowerCase()} `.includes(` ${wanted} `) ? 0 : 1);
  return found.sort((one, other) => rank(one) - rank(other));
}

interface SearchProps {
  readonly query: string;
  readonly matches: readonly DrawnOperator[];
  readonly current: DrawnOperator | undefined;
  onQuery(query: string): void;
  onSelect(operator: DrawnOperator): void;
}

export function Search({ query, matches, current, onQuery, onSelect }: SearchProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  const at = current ? matches.indexOf(current) : -1;

  useWindowEvent('keydown', (event) => {
    const isTyping = event.target instanceof Element && event.target.matches('input, textarea, select');
    if (event.key !== '/' || isTyping) return;
    event.preventDefault();
    input.current?.focus();
    input.current?.select();
  });

  function step({ key, shiftKey }: KeyboardEvent): void {
    const next = matches.at(shiftKey ? Math.max(at, 0) - 1 : (at + 1) % matches.length);
    if (key === 'Enter' && next) onSelect(next);
  }

  const tally = at < 0 ? `${count(matches.length)} found` : `${count(at + 1)} of ${count(matches.length)}`;
  return (
    <div class="search">
      <input
        ref={input}
        type="search"
        aria-label="Find a table, index or operator"
        placeholder="Find a table, index or operator  ( / )"
        title="Enter goes to the next match, Shift+Enter to the one before"
        value={query}
        onInput={(event) => onQuery(event.currentTarget.value)}
        onKeyDown={step}
      />
      <output class="muted">{query.trim() && tally}</output>
    </div>
  );
}
