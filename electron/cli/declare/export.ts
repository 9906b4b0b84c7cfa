import type { Declare } from './declare';

export const declareExport: Declare = () => {};
