// What the launcher and the desktop's main process agree on.

/** Holds the `EngineStart` as JSON. It may hold secrets, and other users can read a command line. */
export const START_VARIABLE = 'WIRELENS_START';

/** Printed on stdout once the page has reached the engine. An exit before it is a failed start. */
export const READY_LINE = 'Wirelens is running in its own window.';

/** Asks the app to quit, over Node's IPC channel. On Windows it is attached to no console, and gets no Ctrl+C. */
export const QUIT_MESSAGE = 'quit';
