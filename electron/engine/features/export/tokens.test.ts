import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fromRoot, node, openEngine, scratch } from '../../../../e2e/support/engine';
import { expectToFail, expectToPass, RUNNABLE } from '../../../../e2e/support/generated';
import { PLACES, recordIssuer, serveIssuer } from '../../../../e2e/support/issuer';

const CALLS = { query: 'method:tools/call' };
const CHANGED = /has changed|AssertionError/;
const said = (text) => ({ content: [{ type: 'text', text }] });

describe.each(RUNNABLE)('%s', { timeout: 120_000 }, (format) => {
  const exported = async (places, options) => (await recordIssuer(places, options)).api.exportText(format, CALLS);

  test('carries a token that the server issues, wherever it stands', async () => {
    const places = [...Object.keys(PLACES), 'question'];
    const text = await exported(places);
    expect(text).not.toContain('MCP_PASSWORD');
    const { url, issued, used } = await serveIssuer();
    await expectToPass(format, text, { MCP_URL: url });
    expect([issued.length, [...new Set(used)]]).toEqual([places.length, issued]);
  });

  test('takes a token as text, and wants the same one where it comes again', async () => {
    const text = await exported(['json']);
    const odd = await serveIssuer({ mint: () => `a"b\\c $(exit 9) \`x\` '%41*` });
    await expectToPass(format, text, { MCP_URL: odd.url });
    const other = await serveIssuer({ greet: () => 'Hello, holder of another!' });
    await expectToFail(CHANGED, format, text, { MCP_URL: other.url });
  });

  test('lets a mask that is never sent match any text, and nothing round it', async () => {
    const login = (lead) => (token) => said(`${lead} {"access_token":"${token}"} and more`);
    const { api } = await recordIssuer(['any'], { login: login('Got') });
    const text = await api.exportText(format, { query: 'name:login' });
    await expectToPass(format, text, { MCP_URL: (await serveIssuer({ login: login('Got') })).url });
    await expectToFail(CHANGED, format, text, { MCP_URL: (await serveIssuer({ login: login('Lost') })).url });
  });

  test('reads a secret that the client sends first from the environment', async () => {
    const { api } = await recordIssuer(['whole']);
    await expectToFail(/MCP_PASSWORD/, format, await api.exportText(format, { query: 'name:use' }), {
      MCP_URL: (await serveIssuer()).url,
    });
  });

  if (format === 'curl') {
    test('still carries a token when it compares only statuses', async () => {
      const { url, issued, used } = await serveIssuer({ login: (token) => said(`New!\nYour ticket is ${token}. Bye`) });
      await expectToPass(format, await exported(['prose']), { MCP_URL: url, MCP_COMPARE: 'no' });
      expect(used).toEqual(issued);
    });
    return;
  }

  test('needs no variable for a file of secrets that server-filesystem reads', async () => {
    const path = join(scratch(), '.env');
    const write = (secret, region) =>
      writeFileSync(path, `GITHUB_TOKEN=ghp_${secret}\nAUTH={"access_token":"${secret}"}\nREGION=${region}\n`);
    write('Zk81hQw7Lp02Xv93Rr55tYu8Nm14Bc67Aa19', 'eu');
    const { api, connect } = openEngine();
    const program = fromRoot('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
    const server = await connect(node(program, join(path, '..')));
    await server.call('read_text_file', JSON.stringify({ path }));
    const text = await api.exportText(format, CALLS);
    expect(text).not.toContain('Zk81');
    write('another', 'eu');
    await expectToPass(format, text);
    write('another', 'us');
    await expectToFail(CHANGED, format, text);
  });
});
