// The parts of the browser's state that the viewer follows.
import { type RefObject, render, type VNode } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';

/** Listens for as long as the component is shown. */
export function useWindowEvent<K extends keyof WindowEventMap>(
  type: K,
  listener: (event: WindowEventMap[K]) => void,
): void {
  useLayoutEffect(() => {
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  });
}

/** The URL's fragment as state. Setting it adds nothing to the history, which arrow keys would flood. */
export function useFragment(): [string, (fragment: string) => void] {
  const [fragment, setFragment] = useState(location.hash.slice(1));
  useWindowEvent('hashchange', () => setFragment(location.hash.slice(1)));
  function replace(next: string): void {
    setFragment(next);
    history.replaceState(null, '', Object.assign(new URL(location.href), { hash: next }));
  }
  return [fragment, replace];
}

export function useSize(element: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const box = element.current as HTMLElement;
    const observer = new ResizeObserver(() => setSize({ width: box.clientWidth, height: box.clientHeight }));
    observer.observe(box);
    return () => observer.disconnect();
  }, []);
  return size;
}

/** Adds `form` to the document while it is printed. It is rendered at once, since a print waits for no change of state. */
export function usePrintedForm(form: VNode): void {
  const sheet = useMemo(() => document.createElement('div'), []);
  function show(printing: boolean): void {
    render(printing ? form : null, sheet);
    if (printing) document.body.append(sheet);
    else sheet.remove();
  }
  useWindowEvent('beforeprint', () => show(true));
  useWindowEvent('afterprint', () => show(false));
  // A preview in the developer tools sends no event. Chromium reports "screen" once more in the middle of a real print.
  useLayoutEffect(() => {
    const query = matchMedia('print');
    query.onchange = ({ matches }) => matches && show(true);
    show(query.matches);
    return () => {
      query.onchange = null;
      show(false);
    };
  });
}
