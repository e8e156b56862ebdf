import type { VNode } from 'preact';
import { SYMBOLS } from '../symbols.js';
import { placeText } from '../text.js';
import type { Entry, Note, Section } from '../types.js';
import type { Anchors } from './anchors.js';

export function SectionCard({ section, anchors }: { section: Section; anchors: Anchors }): VNode | null {
  const { title, entries = [], code } = section;
  if (entries.length === 0 && !code) return null;
  return (
    <section>
      {title && <h2>{title}</h2>}
      {entries.length > 0 && (
        <ul class="card entries">
          {entries.map((entry) => (
            <EntryRow entry={entry} anchors={anchors} />
          ))}
        </ul>
      )}
      {code && <pre class="card code">{code}</pre>}
    </section>
  );
}

function EntryRow({ entry, anchors }: { entry: Entry; anchors: Anchors }): VNode {
  const { tone, label, subject, message, code, place, excerpt, notes = [], marks = [] } = entry;
  const lights = anchors(place ? [place, ...marks] : marks);
  const badge = `${SYMBOLS[tone]} ${label}`;
  return (
    <li class={`entry ${tone}`} data-lights={lights || undefined}>
      {lights ? (
        <button type="button" class="badge" aria-pressed="false" aria-label={`${label}: ${subject ?? message}`}>
          {badge}
        </button>
      ) : (
        <span class="badge">{badge}</span>
      )}
      <div class="body">
        <p>
          {subject && <code class="subject">{subject}</code>} {message}
        </p>
        {excerpt && (
          <pre class="excerpt">
            {excerpt.lead}
            <mark>{excerpt.focus}</mark>
            {excerpt.rest}
          </pre>
        )}
        {notes.map((note) => (
          <NoteLine note={note} />
        ))}
      </div>
      <div class="where">
        {place && <code>{placeText(place)}</code>}
        {code && <span>{code}</span>}
      </div>
    </li>
  );
}

function NoteLine({ note: { label = 'check', text, place } }: { note: Note }): VNode {
  return (
    <p class="note" data-label={label}>
      <b>{label}</b> {text} {place && <code class="muted">{placeText(place)}</code>}
    </p>
  );
}
