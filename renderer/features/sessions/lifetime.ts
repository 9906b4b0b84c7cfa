import type { StoreApi } from 'zustand';
import { useWorkspace } from '../../state/engine';

/** Empties a store whenever another session opens, since its rows, servers and runs then mean nothing. */
export function resetWithSession<State>(store: StoreApi<State>): void {
  useWorkspace.subscribe(({ session }, before) => {
    if (before.session && ![session?.id, session?.formerId].includes(before.session.id))
      store.setState(store.getInitialState(), true);
  });
}
