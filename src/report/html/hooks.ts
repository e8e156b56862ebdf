// The parts of the browser's state that the viewer follows.
import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';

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

/** The event comes before a real print; the media query also tells of a preview in the developer tools. */
export function usePrinting(): boolean {
  const [printing, setPrinting] = useState(matchMedia('print').matches);
  useWindowEvent('beforeprint', () => setPrinting(true));
  useWindowEvent('afterprint', () => setPrinting(matchMedia('print').matches));
  useEffect(() => {
    const query = matchMedia('print');
    query.onchange = () => setPrinting(query.matches);
    return () => {
      query.onchange = null;
    };
  }, []);
  return printing;
}
