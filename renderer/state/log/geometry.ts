// The list's position is a row index, possibly fractional. Pixels only draw the scroll bar.

export const clamp = (value: number, min: number, max: number): number => Math.max(min, Math.min(value, max));

export interface View {
  /** The position of the row at the top edge, unless the list is following its tail. */
  top: number;
  following: boolean;
  /** How many rows fit. */
  height: number;
}

export const lastTop = ({ height }: View, rowCount: number): number => Math.max(rowCount - height, 0);

export const topOf = (view: View, rowCount: number): number =>
  clamp(view.following ? Infinity : view.top, 0, lastTop(view, rowCount));
