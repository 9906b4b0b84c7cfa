import { quote } from '#shared/json/edit';
import { asStrings, dig, isObject } from '#shared/json/value';
import { LISTS } from '#shared/wire/lists';
import { ERROR_CODE, META } from '#shared/wire/revisions';
import { codeOf, expectError, judge, requireMessage, served, probeResult } from './expect';
import { FUTURE_REVISION, PAST_REVISION, type Probe } from './probe';
import type { ProbeClient } from './probe-client';

export const unknownMethod: Probe = async (client) => {
  const answer = await client.ask('wirelens/no-such-method', { owed: true });
  const found = expectError('An invented method', answer, ERROR_CODE.methodNotFound, client.modernStatus(404));
  // The MUST is on the page of Streamable HTTP.
  return client.overHttp ? found : { ...found, level: 'should' };
};

export const ping: Probe = async (client) => {
  const answer = await client.ask('ping', { owed: true });
  requireMessage('ping', answer);
  const empty = isObject(answer.result) && Object.keys(answer.result).every((key) => key === '_meta');
  return judge(empty, 'ping', answer, 'an empty result, {}');
};

export const discover: Probe = async (client) => {
  const answer = await client.ask('server/discover', { owed: true });
  requireMessage('server/discover', answer);
  const named = asStrings(dig(answer.result, 'supportedVersions')).length > 0;
  return judge(named, 'server/discover', answer, 'a result with supportedVersions');
};

export const versionEchoed: Probe = async (client) => {
  const what = `initialize with the invented revision ${PAST_REVISION}`;
  const answer = await client.offer(PAST_REVISION);
  requireMessage(what, answer);
  if (!served(answer)) return probeResult('note', what, answer);
  const echoed = dig(answer.result, 'protocolVersion') === PAST_REVISION;
  const detail = `${what} was answered with ${echoed ? 'that same' : 'another'} revision.`;
  return { outcome: echoed ? 'failed' : 'passed', detail, row: answer.row };
};

async function listOrControl(client: ProbeClient): Promise<string> {
  const [kind] = client.declaredLists;
  return kind && served(await client.ask(LISTS[kind].method)) ? LISTS[kind].method : client.control();
}

export const unsupportedVersion: Probe = async (client) => {
  const what = `A request in the invented revision ${FUTURE_REVISION}`;
  const answer = await client.askOnArrival({ meta: { [META.protocolVersion]: quote(FUTURE_REVISION) } });
  return codeOf(answer) === ERROR_CODE.unsupportedRevision &&
    asStrings(dig(answer.error, 'data', 'supported')).length === 0
    ? judge(false, what, answer, 'the supported revisions in data.supported')
    : expectError(what, answer, ERROR_CODE.unsupportedRevision, client.modernStatus(400));
};

export const missingMeta: Probe = async (client) => {
  const method = await listOrControl(client);
  const answer = await client.ask(method, { meta: { [META.clientCapabilities]: undefined } });
  return expectError(
    `${method} without clientCapabilities`,
    answer,
    ERROR_CODE.invalidParams,
    client.modernStatus(400),
  );
};
