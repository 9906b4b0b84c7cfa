import { useEffect, useId } from 'react';
import { create } from 'zustand';

/** The id of the pane that has the whole window. */
export const useEnlarged = create<string | undefined>(() => undefined);

/** It stays while the focus is in a menu or the palette, from which a command may come. */
let lastFocused: string | undefined;

export const restorePanes = (): void => useEnlarged.setState(undefined, true);

export const toggleEnlarged = (id = lastFocused): void =>
  useEnlarged.setState((enlarged) => (enlarged ? undefined : id), true);

/** `attributes` go on an element that can be given the whole window. */
export function useEnlargeable() {
  const id = useId();
  const enlarged = useEnlarged((current) => current === id);
  useEffect(
    () => () => {
      if (lastFocused === id) lastFocused = undefined;
      if (useEnlarged.getState() === id) restorePanes();
    },
    [id],
  );
  return { id, attributes: { 'data-enlarged': enlarged || undefined, onFocusCapture: () => void (lastFocused = id) } };
}
