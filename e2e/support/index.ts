import { joinCommandLine } from '../../shared/servers/command-line';

export { expect } from '@playwright/test';
export { test } from './fixture';
export { CLI, EVERYTHING } from './processes';

/** A command as a person would type it into the first screen, such as `nodeCommand(EVERYTHING, 'stdio')`. */
export const nodeCommand = (...args: string[]) => joinCommandLine([process.execPath, ...args]);
