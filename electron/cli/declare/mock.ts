import type { Declare } from './declare';

export const declareMock: Declare = () => {};
