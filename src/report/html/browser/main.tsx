// Runs in a report's head, and puts the viewer in place of the static report.
import { render } from 'preact';
import type { Outline } from '../../types.js';
import { Viewer } from '../viewer.js';

// The static report is then never laid out. A media query would also hide it where a host forbids scripts.
document.documentElement.classList.add('scripted');

addEventListener('DOMContentLoaded', () => {
  const { outline, version }: { outline: Outline; version: string } = JSON.parse(
    document.querySelector('#report')?.textContent ?? '',
  );
  const sources = Array.from(document.querySelectorAll('.whole-text'), (details) => ({
    name: details.querySelector('summary')?.textContent ?? '',
    text: details.querySelector('code')?.textContent ?? '',
  }));
  document.body.replaceChildren();
  render(<Viewer outline={{ ...outline, sources }} version={version} />, document.body);
});
