const FRAME_MS = 17;

/** Lets the page draw. It is a timer, since a hidden tab has no animation frames. */
export const afterFrame = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, FRAME_MS));
