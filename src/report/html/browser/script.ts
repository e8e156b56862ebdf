// Runs in the report's page: lights the operators and raw lines that an entry is about.

/** A selection opens no more folds than this, so that a change to 2,000 partitions does not unfold them all. */
const MOST_REVEALED = 20;
const STEPS: Readonly<Record<string, number>> = { ArrowDown: 1, ArrowUp: -1 };

const all = (selector: string, root: ParentNode = document): HTMLElement[] => [
  ...root.querySelectorAll<HTMLElement>(selector),
];
const words = (text = ''): string[] => text.split(' ');
const buttons = all('.entry button');
let selected: HTMLElement | undefined;

function select(chosen: HTMLElement | undefined): void {
  selected = chosen;
  const wanted = new Set(chosen ? words(chosen.dataset.lights ?? chosen.dataset.at) : []);
  for (const button of buttons) button.setAttribute('aria-pressed', String(button.parentElement === chosen));
  for (const target of all('[data-at]')) {
    target.classList.toggle(
      'lit',
      words(target.dataset.at).some((anchor) => wanted.has(anchor)),
    );
  }
  for (const pane of all('.scroller')) reveal(pane);
}

function reveal(pane: HTMLElement): void {
  const lit = all('.lit', pane).slice(0, MOST_REVEALED);
  for (const target of lit) target.closest('details')?.setAttribute('open', '');
  const [first] = lit;
  if (!first || (selected && pane.contains(selected))) return;
  const offset = first.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  pane.scrollTop += offset - pane.clientHeight / 3;
}

document.addEventListener('click', ({ target }) => {
  const chosen = target instanceof Element ? target.closest<HTMLElement>('[data-lights], .node') : null;
  if (chosen) select(chosen === selected ? undefined : chosen);
});

document.addEventListener('keydown', (event) => {
  if (event.key === 'Escape') select(undefined);
  const step = STEPS[event.key];
  if (!step || !(event.target instanceof HTMLButtonElement)) return;
  buttons[buttons.indexOf(event.target) + step]?.focus();
  event.preventDefault();
});

export {};
