import type { VNode } from 'preact';
import type { SourceFile } from '../../source-file.js';
import { counted } from '../../words.js';
import { SYMBOLS } from '../symbols.js';
import { linesOf } from '../text.js';
import type { Outline } from '../types.js';
import { type Anchors, anchorsFor } from './anchors.js';
import { SectionCard } from './entries.js';
import { Plans } from './plans.js';

/** A longer text starts closed, so that the page opens at once. */
const OPEN_TEXT_LINES = 2000;

export function Page({ outline, version }: { outline: Outline; version: string }): VNode {
  const { command, tone, headline, engine, sections, drawing, sources } = outline;
  const anchors = anchorsFor(sources);
  return (
    <main>
      <header class={tone}>
        <p class="eyebrow">
          hintcheck {command}
          {engine && ` · ${engine}`}
        </p>
        <h1>
          <span class="seal" aria-hidden="true">
            {SYMBOLS[tone]}
          </span>
          {headline}
        </h1>
      </header>
      {sections.map((section) => (
        <SectionCard section={section} anchors={anchors} />
      ))}
      {drawing && <Plans drawing={drawing} anchors={anchors} />}
      {sources.length > 0 && (
        <section>
          <h2>Input</h2>
          <div class="texts">
            {sources.map((source) => (
              <RawText source={source} anchors={anchors} />
            ))}
          </div>
        </section>
      )}
      <footer>
        Click an entry or an operator to light its lines. <kbd>↑</kbd> <kbd>↓</kbd> move between entries,{' '}
        <kbd>Enter</kbd> lights one, <kbd>Esc</kbd> clears. Made by hintcheck {version}.
      </footer>
    </main>
  );
}

function RawText({ source, anchors }: { source: SourceFile; anchors: Anchors }): VNode {
  const lines = linesOf(source.text.trimEnd());
  return (
    <details class="card text" open={lines.length <= OPEN_TEXT_LINES}>
      <summary>
        <code>{source.name}</code> <span class="muted">{counted(lines.length, 'line')}</span>
      </summary>
      <div class="scroller">
        <ol>
          {lines.map((text, index) => (
            <li data-at={anchors([{ file: source.name, line: index + 1 }])}>{text}</li>
          ))}
        </ol>
      </div>
    </details>
  );
}
