import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { node, openEngine, scratch } from '../../../../e2e/support/engine';
import { MODERN, scripted } from '../../../../e2e/support/protocol';

const PREVIOUS = { kind: 'previous' };
const sound = scripted(MODERN, { 'tools/list': ['{"tools":[{"name":"add","inputSchema":{"type":"object"}}]}'] });

async function reconnectedAs(target) {
  const { api, connect } = openEngine();
  const other = await connect(sound);
  const { id } = await connect(sound);
  await connect(sound, {}, id);
  expect(await api.compareContract(id, PREVIOUS)).toEqual({ toolCount: 1, changes: [] });
  await connect(target, {}, id);
  return { api, id, other };
}

test.each([
  ['exits at once', node('-e', 'process.exit(3)')],
  ['is not found', { kind: 'stdio', command: 'wirelens-no-such-command' }],
])('the tools of a server that %s are not taken from an earlier connection', async (_, target) => {
  const { api, id, other } = await reconnectedAs(target);
  const file = join(scratch(), 'tools.json');
  writeFileSync(file, '[]');
  await expect(api.compareContract(id, PREVIOUS)).rejects.toThrow('are not known');
  await expect(api.compareContract(other.id, { kind: 'server', serverId: id })).rejects.toThrow('are not known');
  await expect(api.saveContract(id, file)).rejects.toThrow('are not known');
  await api.disconnect(id);
  await expect(api.compareContract(id, PREVIOUS)).rejects.toThrow('has not listed them');
});

test('a server that no longer declares tools has lost them', async () => {
  const opening = JSON.stringify({ capabilities: { prompts: {} }, supportedVersions: [MODERN] });
  const { api, id } = await reconnectedAs(
    scripted(MODERN, { 'server/discover': [opening], 'prompts/list': ['{"prompts":[]}'] }),
  );
  expect(await api.compareContract(id, PREVIOUS)).toMatchObject({ toolCount: 0, changes: [{ tool: 'add' }] });
});
