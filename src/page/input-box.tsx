import type { VNode } from 'preact';
import { capitalised } from '../words.js';
import type { BoxName, PageFault } from './report.js';

const WORDS: Readonly<Record<BoxName, { label: string; placeholder: string }>> = {
  before: { label: 'Before', placeholder: 'The plan without the hints, or the earlier plan. It may stay empty.' },
  after: { label: 'After', placeholder: 'The plan with the hints, any one plan, or a query profile.' },
  sql: { label: 'SQL', placeholder: 'The statement with its hints. It may stay empty.' },
};

interface InputBoxProps {
  readonly name: BoxName;
  readonly text: string;
  readonly fault: PageFault | undefined;
  onText(text: string): void;
}

export function InputBox({ name, text, fault, onText }: InputBoxProps): VNode {
  const { label, placeholder } = WORDS[name];
  return (
    <div class="box">
      <label for={name}>{label}</label>
      <textarea
        id={name}
        placeholder={placeholder}
        value={text}
        wrap={text ? 'off' : 'soft'}
        // A browser's spelling check may send the text to a server.
        spellcheck={false}
        autocomplete="off"
        aria-invalid={fault !== undefined}
        aria-describedby={`${name}-fault`}
        onInput={(event) => onText(event.currentTarget.value)}
      />
      <FaultLine id={`${name}-fault`} fault={fault} />
    </div>
  );
}

export function FaultLine({ id, fault }: { id?: string; fault: PageFault | undefined }): VNode {
  return (
    <p id={id} class="fault" role="alert">
      {fault && (fault.line ? `Line ${fault.line}: ${fault.message}` : capitalised(fault.message))}
    </p>
  );
}
