import type { VNode } from 'preact';
import type { Entry, Section } from '../types.js';
import { CodeBlock } from './code-block.js';
import { TimelineChart } from './timeline.js';

interface SectionsProps {
  readonly sections: readonly Section[];
  item(entry: Entry): VNode;
}

export function Sections({ sections, item }: SectionsProps): VNode {
  const filled = sections.filter(({ entries, code, timeline }) => entries?.length || code || timeline);
  return (
    <>
      {filled.map(({ title, entries = [], code, language, timeline }) => (
        <section class="section">
          {title && <h2>{title}</h2>}
          {timeline && <TimelineChart timeline={timeline} />}
          {entries.length > 0 && <ul>{entries.map(item)}</ul>}
          {code && <CodeBlock code={code} language={language} />}
        </section>
      ))}
    </>
  );
}
