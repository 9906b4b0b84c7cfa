// The least that a stdio client can do.
import { spawn } from 'node:child_process';

export const startServer = (args) => spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'inherit'] });

/** Splits and parses every line, and makes the handshake. One request runs at a time. */
export async function openClient({ stdin, stdout }, onLines = () => {}) {
  let rest = '';
  let lastId = 0;
  let answered;
  let notifications = 0;
  stdout.setEncoding('utf8').on('data', (chunk) => {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop();
    for (const line of lines) {
      const message = JSON.parse(line);
      if (message.id === lastId) answered(message);
      else notifications++;
    }
    onLines(lines);
  });
  const send = (message) => stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const request = (method, params) =>
    new Promise((resolve) => {
      answered = resolve;
      send({ id: ++lastId, method, params });
    });
  await request('initialize', {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 'bare', version: '1' },
  });
  send({ method: 'notifications/initialized' });
  return {
    notifications: () => notifications,
    call: async (name, args) => (await request('tools/call', { name, arguments: args })).result,
  };
}
