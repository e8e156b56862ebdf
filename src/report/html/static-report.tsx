import type { VNode } from 'preact';
import type { SourceFile } from '../../source-file.js';
import type { Entry, Outline } from '../types.js';
import { EntryBody, EntryTitle } from './entry.js';
import { Header } from './header.js';
import { modelOf } from './model.js';
import { StaticPlans } from './plans/static-plans.js';
import { Sections } from './sections.js';

/** Longer texts stay closed, and so off the paper. */
const MOST_OPEN_CHARACTERS = 40_000;

/** The whole report from top to bottom: what is printed, and what a reader without scripts sees. */
export function StaticReport({ outline, version }: { outline: Outline; version: string }): VNode {
  const { sections, sources } = outline;
  const isShort = sources.reduce((sum, { text }) => sum + text.length, 0) <= MOST_OPEN_CHARACTERS;
  const item = (entry: Entry): VNode => (
    <li class={`entry ${entry.tone}`}>
      <div class="title">
        <EntryTitle entry={entry} />
      </div>
      <EntryBody entry={entry} />
    </li>
  );
  return (
    <article class="static">
      <Header outline={outline} />
      <Sections sections={sections} item={item} />
      {modelOf(outline).queries.map((plans) => (
        <StaticPlans plans={plans()} />
      ))}
      {sources.map((source) => (
        <WholeText source={source} open={isShort} />
      ))}
      <footer class="muted">Made by hintcheck {version}.</footer>
    </article>
  );
}

function WholeText({ source: { name, text }, open }: { source: SourceFile; open: boolean }): VNode {
  return (
    <details class="whole-text" open={open}>
      <summary>{name}</summary>
      <pre>
        <code>{open ? text.split(/(?<=\n)/).map(numberedLine) : text}</code>
      </pre>
    </details>
  );
}

/** A line that wraps goes on at its own indentation, so that a plan keeps its shape. */
function numberedLine(line: string): VNode {
  return (
    <span class="numbered" style={`--indentation:${line.search(/[^ ]|$/)}ch`}>
      {line}
    </span>
  );
}
