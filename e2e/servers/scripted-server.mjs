// A stdio server that says what its script says, byte for byte, for exchanges that no SDK would produce.
// The argument is JSON: { revision, replies: { METHOD: [step, ...] } }. The last step of a method repeats.
// A step is the text of a result, { error }, { result, before: [message, ...] }, or null for no answer.
import { createInterface } from 'node:readline';

const { revision, replies } = JSON.parse(process.argv[2]);
const opening = { capabilities: { tools: {} }, supportedVersions: [revision], protocolVersion: revision };
const script = {
  [revision < '2026' ? 'initialize' : 'server/discover']: [JSON.stringify(opening)],
  'tools/list': ['{"tools":[]}'],
  ...replies,
};

function responseTo({ id, method }) {
  if (id === undefined || method === undefined) return [];
  const steps = script[method] ?? [{ error: { code: -32601, message: 'Method not found' } }];
  const step = steps.length > 1 ? steps.shift() : steps[0];
  const { result, error, before = [] } = typeof step === 'string' ? { result: step } : (step ?? {});
  for (const message of before) console.log(JSON.stringify(message));
  const outcome = error ? `"error":${JSON.stringify(error)}` : result && `"result":${result}`;
  return outcome ? [`{"jsonrpc":"2.0","id":${JSON.stringify(id)},${outcome}}`] : [];
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const payload = JSON.parse(line);
  const responses = [payload].flat().flatMap(responseTo).join();
  if (responses) console.log(Array.isArray(payload) ? `[${responses}]` : responses);
});
