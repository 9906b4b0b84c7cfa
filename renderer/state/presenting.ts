// Presentation mode needs nothing from a component. Paths, the user's name and session ids are found in whatever the
// page draws, so a path needs no mark. Give an element `data-chrome` to leave it out while presenting.
import { useState } from 'react';
import { create } from 'zustand';
import { toast } from '../ui';

/** Kept across a reload, which must not put a path in front of the audience. */
export const usePresenting = create(() => sessionStorage.getItem('presenting') === 'true');

usePresenting.subscribe((presenting) => sessionStorage.setItem('presenting', String(presenting)));

/** Holds a secret that the person has asked to see. A presentation drops it, and refuses the next. */
export function useRevealed<Secret>() {
  const [revealed, setRevealed] = useState<Secret>();
  if (usePresenting() && revealed !== undefined) setRevealed(undefined);
  function reveal(secret: Secret | undefined) {
    if (usePresenting.getState()) toast('Secrets stay hidden in presentation mode.');
    else setRevealed(secret);
  }
  return [revealed, reveal] as const;
}
