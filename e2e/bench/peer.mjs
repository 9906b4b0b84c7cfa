// Installs and drives the official MCP Inspector, with default settings.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { hasText, newPage, pause, timeClick, timeSince } from './stopwatch.mjs';

const PACKAGE = '@modelcontextprotocol/inspector';
export const PEER_VERSION = '2.19.0';

export function installPeer(folder) {
  console.error(`Installing ${PACKAGE}@${PEER_VERSION}…`);
  const { status } = spawnSync(
    `npm install --prefix . --no-audit --no-fund --loglevel error ${PACKAGE}@${PEER_VERSION}`,
    {
      cwd: folder,
      shell: true,
      stdio: ['ignore', 2, 2],
      timeout: 300_000,
    },
  );
  if (status !== 0) throw new Error('The official Inspector could not be installed. Pass --peer FOLDER or --no-peer.');
  return folder;
}

export function peerLauncher(folder) {
  const root = resolve(folder, 'node_modules', PACKAGE);
  const manifest = join(root, 'package.json');
  if (!existsSync(manifest) || JSON.parse(readFileSync(manifest, 'utf8')).version !== PEER_VERSION)
    throw new Error(`Run "npm install ${PACKAGE}@${PEER_VERSION}" in ${folder} first.`);
  return join(root, 'clients/launcher/build/index.js');
}

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => String(server.address().port));
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export async function launchPeer(bench, serverArgs) {
  const config = join(bench.scope.folder, 'mcp.json');
  writeFileSync(
    config,
    JSON.stringify({ mcpServers: { target: { type: 'stdio', command: process.execPath, args: serverArgs } } }),
  );
  const [CLIENT_PORT, MCP_SANDBOX_PORT, MCP_APP_ORIGIN_PORT] = await freePorts(3);
  const token = randomUUID();
  const env = {
    HOST: '127.0.0.1',
    MCP_AUTO_OPEN_ENABLED: 'false',
    MCP_INSPECTOR_SECRET_STORE: 'memory',
    MCP_INSPECTOR_API_TOKEN: token,
    CLIENT_PORT,
    MCP_SANDBOX_PORT,
    MCP_APP_ORIGIN_PORT,
  };
  const page = await newPage(bench);
  const started = performance.now();
  await bench.scope.node([bench.peer, '--web', '--config', config], { env }).printed(/up and running/);
  await page.goto(`http://127.0.0.1:${CLIENT_PORT}/?MCP_INSPECTOR_API_TOKEN=${token}`, { waitUntil: 'commit' });
  const entry = (name) => page.locator('main').getByText(name, { exact: true }).first();
  return {
    launch: await timeSince(started, page, '//input[@role="switch"]'),
    /** It takes two clicks here. The time between them is not counted. */
    async connect() {
      await pause();
      const connected = await timeClick(page.locator('input[role=switch]').first(), hasText('Tools', '//header'), 0);
      const tab = page.locator('header').getByText('Tools', { exact: true }).first();
      await tab.hover();
      const listed = await timeClick(tab, hasText('flood', '//main'));
      return { value: connected.value + listed.value, freeze: Math.max(connected.freeze, listed.freeze) };
    },
    expectTool: (name) => entry(name).waitFor({ state: 'attached' }),
    async call(tool, args, text) {
      await entry(tool).click();
      for (const [name, value] of Object.entries(args))
        await page.locator('main').getByLabel(name).first().fill(String(value));
      await pause();
      return timeClick(page.getByRole('button', { name: 'Execute Tool' }), hasText(text));
    },
  };
}
