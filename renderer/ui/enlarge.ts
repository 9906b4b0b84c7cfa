import { useEffect, useId } from 'react';
import { create } from 'zustand';

/** The id of the pane that has the whole window. */
export const useEnlarged = create<string | undefined>(() => undefined);

export const TAB_AREA = 'tabs';

/** It stays while the focus is in a menu or the palette, from which a command may come. */
let lastFocused: string | undefined;

export const restorePanes = (): void => useEnlarged.setState(undefined, true);

/** For when every pane of the tab is needed, as for a form and its result. */
export const showWholeTab = (): void => useEnlarged.setState((id) => (id === TAB_AREA ? id : undefined), true);

export const toggleEnlarged = (id = lastFocused): void =>
  useEnlarged.setState((enlarged) => (enlarged ? undefined : id), true);

/** `attributes` go on an element that can be given the whole window. */
export function useEnlargeable(name?: string) {
  const ownId = useId();
  const id = name ?? ownId;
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
