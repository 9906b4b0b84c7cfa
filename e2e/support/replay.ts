// Makes fixture files and replays them, from Vitest.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { fixtureOf } from '../../electron/engine/model/fixture/from-log';
import { asArguments, CLI, node, scratch, serveProgram, wirelens } from './engine';
import { writeFixture } from './fixture-text';
import { LEGACY, scripted } from './protocol';

export const STDIO_DEMO = asArguments(node(CLI, 'demo'));

export const httpDemo = () => serveProgram(CLI, 'demo', '--http', '0');
export const read = (file) => readFileSync(file, 'utf8');
export const exported = ({ session, rows }, query = '') =>
  writeFixture(
    fixtureOf(
      session.log,
      rows(query).map(({ id }) => id),
    ),
  );
export const methodsIn = (text) => JSON.parse(text).exchanges.map(({ request }) => request.body.method);
export const call = (name, result, more) => ({
  request: { body: { method: 'tools/call', params: { name } } },
  response: { body: { result } },
  ...more,
});
export const answering = (replies, revision = LEGACY) => asArguments(scripted(revision, replies));

export function saved(content) {
  const file = join(scratch(), 'fixture.json');
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  return file;
}

export async function expectClean(file, ...target) {
  const { code, stdout, stderr } = await wirelens(['replay', file, ...target]);
  expect({ code, stderr, stdout }).toEqual({ code: 0, stderr: '', stdout: expect.stringMatching(/: \d+ passed\n$/) });
}
