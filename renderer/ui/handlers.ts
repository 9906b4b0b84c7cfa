import { useEffectEvent, useLayoutEffect, useRef, type RefObject } from 'react';
import { isInView } from './focus';

interface Handler {
  id: string;
  element: RefObject<HTMLElement | null>;
  run: () => void;
}

const handlers = new Set<Handler>();

/** Carries out the command `id` while the element that is given the ref is in view. */
export function useHandler<Target extends HTMLElement>(id: string | undefined, handle: (element: Target) => void) {
  const element = useRef<Target>(null);
  const run = useEffectEvent(() => element.current && handle(element.current));
  useLayoutEffect(() => {
    if (id === undefined) return undefined;
    const handler = { id, element, run: () => run() };
    handlers.add(handler);
    return () => void handlers.delete(handler);
  }, [id]);
  return element;
}

export const handlerOf = (command: string): (() => void) | undefined =>
  [...handlers].find(({ id, element }) => id === command && element.current && isInView(element.current))?.run;
