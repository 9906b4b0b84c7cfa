import { useEffect } from 'react';
import { useLog } from '../../../state/log/view';

/** The result is drawn first, and calls in quick succession do not pay for details that nobody reads. */
const SETTLE_MS = 400;

/** Puts a finished call in the details pane, unless the person has chosen a row there. */
export function useCallInDetails(rowId: number | undefined): void {
  useEffect(() => {
    if (rowId === undefined) return;
    const timer = setTimeout(() => {
      if (!useLog.getState().chosen) useLog.setState({ activeId: rowId, anchorId: undefined, selection: [] });
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [rowId]);
}
