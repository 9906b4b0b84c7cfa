// The tests' helpers are TypeScript, which Vite can load on any supported Node.
import { runnerImport } from 'vite';
import { here } from './programs.mjs';

const load = async (path) => (await runnerImport(here(path), { logLevel: 'error' })).module;

export const { ensureBrowser } = await load('../support/browser.ts');
export const { connectAnother, connectBox, field, openTool, pane } = await load('../support/actions.ts');
export const { joinCommandLine } = await load('../../shared/servers/command-line.ts');
export const { EXPORT_FORMATS } = await load('../../shared/api/exports.ts');
