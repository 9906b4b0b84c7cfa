// Collects everything that can leave a session, for tests that look for secrets in it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { EXPORT_FORMATS } from '#shared/api/exports';
import { recordingPath } from '../../electron/engine/storage/sessions/folder';
import { SessionStore } from '../../electron/engine/storage/sessions/store';
import { fromRoot, node, openEngine, scratch, serveProgram } from './engine';

const TELLING = fromRoot('e2e/servers/telling-server.mjs');
export const telling = (...args) => node(TELLING, ...args);
export const tellingUrl = () => serveProgram(TELLING, '--http');
export const WHOLE_LOG = { query: '' };

const ALPHANUMERIC = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
export const randomText = (length, alphabet = ALPHANUMERIC) =>
  fc.noBias(
    fc.noShrink(fc.string({ unit: fc.constantFrom(...alphabet.split('')), minLength: length, maxLength: length })),
  );

let seed = 0;
/** 36 letters and digits, the same in every run. */
export const newSecret = () => fc.sample(randomText(36), { seed: ++seed, numRuns: 1 })[0];

export function fileWith(text) {
  const file = join(scratch(), 'data.txt');
  writeFileSync(file, text);
  return file;
}

export const told = (server, text) => server.call('read', JSON.stringify({ file: fileWith(text) }));

/** By the way that it takes. A format that has nothing for the session is left out. */
export async function allThatLeaves({ api, rows }) {
  const folder = scratch();
  await api.saveSessionAs(join(folder, 'saved'));
  const left = { saved: readFileSync(join(folder, 'saved'), 'utf8') };
  const unlessEmpty = (error) => (expect(error.message).toMatch(/nothing to export/), undefined);
  for (const format of Object.keys(EXPORT_FORMATS)) {
    const path = join(folder, format);
    const text = await api.exportToFile(format, WHOLE_LOG, path).then(() => readFileSync(path, 'utf8'), unlessEmpty);
    if (text !== undefined) left[format] = text;
  }
  left.commands = (await api.curlCommands(WHOLE_LOG).catch(unlessEmpty)) ?? '';
  left.clipboard = '';
  for (const { id } of rows()) {
    const { message, response } = api.detail(id);
    const { sent, received } = api.raw(id);
    for (const shown of [message, response, sent, received]) if (shown) left.clipboard += await api.redact(shown.text);
  }
  return left;
}

export async function restart({ service, session }) {
  await service.close();
  const engine = openEngine(SessionStore.open(session.store.id));
  await engine.session.store.loaded;
  return engine;
}

export const sessionFile = ({ session }) => recordingPath(session.store.id);

/** The files of the data folder that hold `text`, by their folder. */
export const foldersHolding = (text) =>
  readdirSync(process.env.WIRELENS_HOME, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name), 'utf8').includes(text))
    .map(({ parentPath, name }) => `${parentPath.split(/[/\\]/).at(-1)}/*.${name.split('.').at(-1)}`);

/** Also fails for a part that is long enough to matter. */
export function expectNone(secrets, left) {
  const parts = secrets.flatMap((secret) => (secret.length > 24 ? [secret.slice(0, 20), secret.slice(-20)] : secret));
  const leaks = Object.entries(left).flatMap(([way, text]) =>
    parts.flatMap((part) => {
      const at = text.indexOf(part);
      return at < 0 ? [] : `${way}: ${text.slice(Math.max(0, at - 80), at + 60)}`;
    }),
  );
  expect(leaks).toEqual([]);
}
