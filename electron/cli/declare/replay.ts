import type { Declare } from './declare';

export const declareReplay: Declare = () => {};
