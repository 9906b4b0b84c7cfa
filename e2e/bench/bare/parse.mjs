// node parse.mjs FILE: parses every line of a recording.
import { createReadStream } from 'node:fs';

let rest = '';
let count = 0;
for await (const chunk of createReadStream(process.argv[2], 'utf8')) {
  const lines = (rest + chunk).split('\n');
  rest = lines.pop();
  for (const line of lines) if (JSON.parse(line).json?.method === 'notifications/message') count++;
}
console.log(JSON.stringify({ count }));
