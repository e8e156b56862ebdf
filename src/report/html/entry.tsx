import type { VNode } from 'preact';
import { SYMBOLS } from '../symbols.js';
import { placeText } from '../text.js';
import type { Entry, Note } from '../types.js';
import { percent } from './classes.js';
import { CopyButton } from './copy-button.js';

/** A fix that starts with a plain word says what to do; any other is the text to write. */
const SENTENCE = /^[A-Z]?[a-z]+,? /;

/** The line that names an entry: its hint and verdict, or its kind. */
export function EntryTitle({ entry: { tone, label, subject } }: { entry: Entry }): VNode {
  return (
    <>
      <span class="symbol" aria-hidden="true">
        {SYMBOLS[tone]}
      </span>
      {subject && <code class="subject">{subject}</code>} <span class="label">{label}</span>
    </>
  );
}

export function EntryBody({ entry: { message, code, place, excerpt, notes = [], bar } }: { entry: Entry }): VNode {
  return (
    <div class="body">
      <p>{message}</p>
      {bar && <div class="share" style={{ '--from': percent(bar.from), '--to': percent(bar.to) }} />}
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
      {(place || code) && <p class="where">{[place && placeText(place), code].filter(Boolean).join(' · ')}</p>}
    </div>
  );
}

function NoteLine({ note: { label = 'check', text, place } }: { note: Note }): VNode {
  const isToType = label === 'hint' || (label === 'fix' && !SENTENCE.test(text));
  return (
    <p class="note" data-label={label}>
      <b>{label}</b>{' '}
      {isToType ? (
        <code>{text}</code>
      ) : (
        <span>
          {text} {place && <span class="where">{placeText(place)}</span>}
        </span>
      )}
      {isToType && <CopyButton text={text} />}
    </p>
  );
}
