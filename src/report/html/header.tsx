import type { VNode } from 'preact';
import { SYMBOLS } from '../symbols.js';
import type { Outline } from '../types.js';

export function Header({ outline: { command, tone, headline, engine } }: { outline: Outline }): VNode {
  return (
    <header class={`headline ${tone}`}>
      <span class="seal" aria-hidden="true">
        {SYMBOLS[tone]}
      </span>
      <h1>{headline}</h1>
      <p class="muted">
        hintcheck {command}
        {engine && ` · ${engine}`}
      </p>
    </header>
  );
}
