import { expect, test } from 'vitest';
import { openEngine } from '../../../e2e/support/engine';
import { scripted } from '../../../e2e/support/protocol';

const SCHEMA = `{"type":"object","properties":{
  "at":{"anyOf":[{"type":"string","format":"date-time"},{"type":"null"}]},
  "ids":{"uniqueItems":true,"items":{"exclusiveMaximum":9223372036854775808}},
  "step":{"multipleOf":3}}}`.replaceAll('\n', '');

test.each([
  ['{"at":"2026-11-05T14:00:00"}', 'valid'],
  ['{"ids":[9223372036854775806,9223372036854775807],"step":9007199254740993}', 'valid'],
  ['{"step":9007199254740997}', 'invalid'],
])('the form, the result and the findings agree that %s is %s', async (value, state) => {
  const tool = `{"name":"t","inputSchema":${SCHEMA},"outputSchema":${SCHEMA}}`;
  const { api, connect, session } = openEngine();
  const server = await connect(
    scripted('2025-11-25', {
      'tools/list': [`{"tools":[{"name":"first","inputSchema":{"type":"object"}},${tool}]}`],
      'tools/call': [`{"content":[],"structuredContent":${value}}`],
    }),
  );
  await server.request('tools/list', {});
  const { outcome } = await server.call('t');
  const validations = [
    outcome.validation,
    await api.validate(SCHEMA, value),
    await api.validateArguments(server.id, 't', value),
  ];
  expect(validations.map((validation) => validation.state)).toEqual([state, state, state]);
  const { findings } = session.log;
  await findings.settled();
  expect(findings.groups().some(({ rule }) => rule === 'tool-output-mismatch')).toBe(state === 'invalid');
});
