import type { Declare } from './declare';

export const declareTap: Declare = () => {};
