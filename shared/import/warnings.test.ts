import { expect, test } from 'vitest';
import { importWarning } from './warnings';

test.each([
  ['node /path/s.mjs', true],
  ['npx -y server', true],
  ['/usr/bin/python3 server.py', true],
  ['./serve --stdio', true],
  ['node', false],
  ['C:\\Program Files\\nodejs\\node.exe', false],
  ['/Applications/My App.app/Contents/MacOS/My App', false],
  ['${userHome}/My Tools/serve', false],
])('the command %s', (command, warns) => {
  expect(importWarning({ target: { kind: 'stdio', command, args: [] } }) !== undefined).toBe(warns);
});
