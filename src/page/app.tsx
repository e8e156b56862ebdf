import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { mapStrings } from '../collections.js';
import { render as reportFile } from '../report/formats/html.js';
import { Viewer } from '../report/html/viewer.js';
import { printable } from '../report/text.js';
import type { Outline } from '../report/types.js';
import { FaultLine, InputBox } from './input-box.js';
import { OptionsBar } from './options-bar.js';
import { answerTo, BOXES, type PageAnswer, type Pasted } from './report.js';

const NOTHING: Pasted = { before: '', after: '', sql: '' };
/** A pause in typing. */
const SETTLING_MS = 150;

export function App({ version }: { version: string }): VNode {
  const [pasted, setPasted] = useState(NOTHING);
  const [answer, setAnswer] = useState<PageAnswer>({});
  const [showsBoxes, setShowsBoxes] = useState(true);
  const outline = useMemo(() => mapStrings(answer.outline, printable), [answer]);
  const { fault } = answer;

  useEffect(() => {
    const timer = setTimeout(() => setAnswer(answerTo(pasted)), SETTLING_MS);
    return () => clearTimeout(timer);
  }, [pasted]);

  return (
    <div class="page">
      <OptionsBar pasted={pasted} onChange={setPasted}>
        <button type="button" class="button" onClick={() => setPasted(NOTHING)}>
          Clear
        </button>
        {outline && (
          <>
            <button type="button" class="button" aria-expanded={showsBoxes} onClick={() => setShowsBoxes(!showsBoxes)}>
              {showsBoxes ? 'Hide input' : 'Show input'}
            </button>
            <button type="button" class="button" onClick={() => save(outline, version)}>
              Save report
            </button>
          </>
        )}
      </OptionsBar>
      <div class="boxes" hidden={outline && !showsBoxes}>
        {BOXES.map((box) => (
          <InputBox
            name={box}
            text={pasted[box]}
            fault={fault?.box === box ? fault : undefined}
            onText={(text) => setPasted((now) => ({ ...now, [box]: text }))}
          />
        ))}
      </div>
      {outline ? (
        <Viewer outline={outline} version={version} />
      ) : (
        <div class="welcome">
          <FaultLine fault={fault?.box ? undefined : fault} />
          <p>
            Paste two plans and the SQL to see whether each hint took effect. Two plans alone show what changed, one
            plan or a profile shows what makes it slow, and SQL alone is checked for faulty hints.
          </p>
          <p>Nothing that you paste leaves this page: it makes no request. This is hintcheck {version}.</p>
        </div>
      )}
    </div>
  );
}

function save(outline: Outline, version: string): void {
  const href = URL.createObjectURL(new Blob([reportFile({ outline }, { version })], { type: 'text/html' }));
  Object.assign(document.createElement('a'), { href, download: 'hintcheck-report.html' }).click();
  URL.revokeObjectURL(href);
}
