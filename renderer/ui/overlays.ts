import { useLayoutEffect } from 'react';

const open = { dialog: 0, menu: 0 };

/** Counts the component as lying over the window for as long as it is rendered. */
export function useOverlay(kind: keyof typeof open): void {
  useLayoutEffect(() => {
    open[kind]++;
    return () => {
      open[kind]--;
    };
  }, [kind]);
}

export const hasOverlay = (kind: keyof typeof open): boolean => open[kind] > 0;
