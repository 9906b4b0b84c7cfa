// Presentation mode needs nothing from a component. Paths, the user's name and session ids are found in whatever the
// page draws (see conceal.ts), so a path needs no mark. Give an element `data-chrome` to leave it out while presenting,
// which also suits a control that would reveal a secret.
import { create } from 'zustand';

/** Kept across a reload, which must not put a path in front of the audience. */
export const usePresenting = create(() => sessionStorage.getItem('presenting') === 'true');

usePresenting.subscribe((presenting) => sessionStorage.setItem('presenting', String(presenting)));
