import { expect, onTestFinished, test, vi } from 'vitest';
import { newServer } from '#shared/servers/target';
import { tapSnippet } from './snippet';

const snippetOf = (settings: object) =>
  tapSnippet(newServer({ kind: 'url', url: 'https://a.example.com/mcp', ...settings }, {}, 'wiki'), 'Cursor');

test('a bearer sign-in goes to the host, and TLS settings to the tap', async () => {
  expect(await snippetOf({ auth: { method: 'bearer', token: 'made-up-4f9a' }, network: { insecure: true } })).toEqual({
    config: expect.stringContaining('"Authorization": "Bearer ${env:WIKI_TOKEN}"'),
    command: expect.stringContaining('--insecure'),
    hasSecrets: true,
    lacks: [],
  });
});

test('what neither carries is named', async () => {
  const { lacks } = await snippetOf({
    auth: { method: 'enterprise' },
    network: { certFile: 'a', passphrase: 'b-123' },
  });
  expect(lacks).toEqual(['the enterprise sign-in', expect.stringContaining('WIRELENS_KEY_PASSPHRASE')]);
});

test("only Wirelens's own AppImage is refused", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('APPIMAGE', '/opt/Editor.AppImage').stubEnv('APPDIR', '/tmp/.mount_Editor');
  expect((await snippetOf({})).command).toContain('--listen');
  vi.stubEnv('APPDIR', process.cwd());
  await expect(snippetOf({})).rejects.toThrow('AppImage');
});

test('on Windows the command is written for PowerShell', async () => {
  const { platform } = process;
  onTestFinished(() => {
    Object.defineProperty(process, 'platform', { value: platform });
    delete process.versions.electron;
  });
  Object.defineProperty(process, 'platform', { value: 'win32' });
  const settings = { network: { caFile: "C:\\$a b\\O'Neil’s.pem" } };
  const { command, shell } = await snippetOf(settings);
  expect(shell).toBe('PowerShell');
  expect(command).toContain(`& '${process.execPath}' `);
  expect(command).toContain(`'--ca' 'C:\\$a b\\O''Neil’’s.pem'`);
  process.versions.electron = '45.0.0';
  expect((await snippetOf(settings)).command).toMatch(
    /^try \{ \$env:ELECTRON_RUN_AS_NODE = '1'; .* \| Out-Host \} finally \{ \$env:ELECTRON_RUN_AS_NODE = \$null \}$/,
  );
});
