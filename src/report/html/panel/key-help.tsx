import type { VNode } from 'preact';

const KEYS = [
  ['↑ ↓', 'move among the entries or the operators'],
  ['← →', 'fold and unfold'],
  ['Enter', 'go to the counterpart, or to the next match'],
  ['/', 'search'],
  ['Esc', 'clear the selection'],
] as const;

export function KeyHelp(): VNode {
  return (
    <p class="empty">
      Select an entry or an operator to see its lines and facts here.
      <span class="legend">
        {KEYS.map(([keys, action]) => (
          <span>
            <kbd>{keys}</kbd> {action}
          </span>
        ))}
      </span>
    </p>
  );
}
