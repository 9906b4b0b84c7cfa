import type { Declare } from './declare';

export const declareCheck: Declare = () => {};
