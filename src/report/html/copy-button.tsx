import type { VNode } from 'preact';
import { useState } from 'preact/hooks';

const FEEDBACK_MS = 1500;

export function CopyButton({ text }: { text: string }): VNode {
  const [label, setLabel] = useState('Copy');
  function copy(event: Event): void {
    event.stopPropagation();
    setLabel(copied(text) ? 'Copied' : 'Not copied');
    setTimeout(() => setLabel('Copy'), FEEDBACK_MS);
  }
  return (
    <button type="button" class="button copy" aria-live="polite" onClick={copy}>
      {label}
    </button>
  );
}

/** By the old command, since `navigator.clipboard` is missing where a CI server serves the report over plain HTTP. */
function copied(text: string): boolean {
  function fill(event: ClipboardEvent): void {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  }
  document.addEventListener('copy', fill);
  const done = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  return done;
}
