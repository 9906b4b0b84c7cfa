import type { Declare } from './declare';

export const declareContract: Declare = () => {};
