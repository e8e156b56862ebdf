import type { ComponentChildren, VNode } from 'preact';
import { dialectFor } from '../dialects/index.js';
import { DIALECT_NAMES, type DialectName } from '../plan/types.js';
import { type BoxName, PAGE_COMMANDS, type Pasted } from './report.js';

/** Each engine's folder in fixtures/, which the build puts here. */
declare const PAGE_EXAMPLES: Readonly<Record<DialectName, Readonly<Record<BoxName, string>>>>;

interface OptionsBarProps {
  readonly pasted: Pasted;
  readonly children: ComponentChildren;
  onChange(pasted: Pasted): void;
}

export function OptionsBar({ pasted, children, onChange }: OptionsBarProps): VNode {
  const engines = DIALECT_NAMES.map((name) => <option value={name}>{dialectFor(name).label}</option>);
  const dialectNamed = (value: string): DialectName | undefined => DIALECT_NAMES.find((name) => name === value);
  function loadExample(value: string): void {
    const dialect = dialectNamed(value);
    if (dialect) onChange(PAGE_EXAMPLES[dialect]);
  }
  return (
    <div class="options">
      <b>hintcheck</b>
      <select aria-label="Example" value="" onChange={(event) => loadExample(event.currentTarget.value)}>
        <option value="">Load an example…</option>
        {engines}
      </select>
      <select
        aria-label="Engine"
        value={pasted.dialect ?? ''}
        onChange={(event) => onChange({ ...pasted, dialect: dialectNamed(event.currentTarget.value) })}
      >
        <option value="">Engine: detect</option>
        {engines}
      </select>
      <input
        aria-label="Engine version"
        placeholder="Version"
        size={7}
        value={pasted.engineVersion ?? ''}
        onInput={(event) => onChange({ ...pasted, engineVersion: event.currentTarget.value })}
      />
      <select
        aria-label="Report"
        value={pasted.command ?? ''}
        onChange={({ currentTarget: { value } }) =>
          onChange({ ...pasted, command: PAGE_COMMANDS.find((name) => name === value) })
        }
      >
        <option value="">Report: best fit</option>
        {PAGE_COMMANDS.map((name) => (
          <option value={name}>{name}</option>
        ))}
      </select>
      {children}
    </div>
  );
}
