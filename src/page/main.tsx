// Runs in the page's head.
import { render } from 'preact';
import { App } from './app.js';

document.documentElement.classList.add('scripted');

addEventListener('DOMContentLoaded', () => {
  const version = document.querySelector<HTMLElement>('[data-version]')?.dataset.version ?? '';
  document.body.replaceChildren();
  render(<App version={version} />, document.body);
});
