import type { Step } from '../diagram/step';
import type { PrivateWords } from '../present/private-text';

/** A stretch of the filtered log. */
export interface DiagramWindow {
  steps: Step[];
  /** How many rows that pass the filter lie outside it. */
  before: number;
  after: number;
}

export interface DiagramApi {
  /** The steps round a row, or round the first one after it that passes this window's filter. */
  diagramAround(rowId: number): DiagramWindow;
  /** The row that begins the step so many steps away, or the nearest there is. */
  stepFrom(rowId: number, distance: number): number | undefined;
  /** What presentation mode hides, and the page cannot tell by its look. */
  privateWords(): PrivateWords;
}
