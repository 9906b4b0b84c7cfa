import { createContext } from 'react';

/** Where each `Split` remembers its sizes. */
export const SplitSizes = createContext<Pick<Storage, 'getItem' | 'setItem'> | undefined>(undefined);
