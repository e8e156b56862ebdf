import type { VNode } from 'preact';
import { linesOf } from '../text.js';
import type { Section } from '../types.js';
import { CopyButton } from './copy-button.js';

const DIFF_CLASSES: Readonly<Record<string, string>> = { '+': 'good', '-': 'bad', '@': 'neutral' };

export function CodeBlock({ code, language }: { code: string; language: Section['language'] }): VNode {
  const diffLine = (line: string): VNode => <span class={DIFF_CLASSES[line.charAt(0)]}>{`${line}\n`}</span>;
  return (
    <div class="code">
      <CopyButton text={code} />
      <pre>
        <code>{language === 'diff' ? linesOf(code.trimEnd()).map(diffLine) : code}</code>
      </pre>
    </div>
  );
}
