import { useEffect, useLayoutEffect, useRef } from 'react';
import { useLogState } from '../../state/engine';
import { lastTop, topOf } from '../../state/log/geometry';
import { scrollBy, scrollTo, useLog } from '../../state/log/view';

const scrollRange = (element: HTMLElement) => element.scrollHeight - element.clientHeight;

/**
 * Ties a native scroll bar to the list's position. The wheel moves by rows, because past the spacer's cap one pixel of
 * the bar stands for several. `heading` is a sticky row as tall as any other.
 */
export function useScroller() {
  const scroller = useRef<HTMLDivElement>(null);
  const heading = useRef<HTMLDivElement>(null);
  /** Where the bar was last put or seen. Any other place is the person's doing. */
  const knownScrollTop = useRef(0);
  const matched = useLogState((log) => log.matched);
  const share = useLog((view) => topOf(view, matched) / (lastTop(view, matched) || 1));
  const height = useLog((view) => view.height);

  function adoptScrollBar(element: HTMLElement): boolean {
    const range = scrollRange(element);
    const expected = Math.min(knownScrollTop.current, range);
    if (Math.abs(element.scrollTop - expected) < 1) return false;
    knownScrollTop.current = element.scrollTop;
    const end = lastTop(useLog.getState(), useLogState.getState().matched);
    scrollTo(range - element.scrollTop < 1 ? Infinity : (element.scrollTop / range) * end);
    return true;
  }

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || adoptScrollBar(element)) return;
    const wanted = share * scrollRange(element);
    if (Math.abs(element.scrollTop - wanted) >= 1) element.scrollTo(0, wanted);
    knownScrollTop.current = element.scrollTop;
  }, [share, matched, height]);

  useEffect(() => {
    const element = scroller.current;
    const row = heading.current;
    if (!element || !row) return;
    const rowHeight = () => row.getBoundingClientRect().height || 1;
    const observer = new ResizeObserver(() => {
      // A resize moves the bar too, and that must not read as leaving the tail.
      knownScrollTop.current = element.scrollTop;
      useLog.setState({ height: Math.max(element.clientHeight / rowHeight() - 1, 1) });
    });
    observer.observe(element);
    observer.observe(row);
    const onWheel = (event: WheelEvent) => {
      if (event.ctrlKey) return;
      event.preventDefault();
      const rowsPerUnit = [1 / rowHeight(), 1, useLog.getState().height][event.deltaMode] ?? 0;
      scrollBy(event.deltaY * rowsPerUnit);
    };
    // React listens to the wheel passively, and so cannot stop the native scroll.
    element.addEventListener('wheel', onWheel, { passive: false });
    return () => {
      observer.disconnect();
      element.removeEventListener('wheel', onWheel);
    };
  }, []);

  return { scroller, heading, adoptScrollBar };
}
