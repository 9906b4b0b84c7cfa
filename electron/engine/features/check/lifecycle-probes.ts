import { quote } from '#shared/json/edit';
import { asStrings, dig, isObject } from '#shared/json/value';
import { LISTS } from '#shared/wire/lists';
import { ERROR_CODE, META } from '#shared/wire/revisions';
import type { Bench } from './bench';
import { FUTURE_REVISION, PAST_REVISION, type Probe } from './probe';
import { codeOf, expectError, judge, requireMessage, served, verdict } from './verdict';

export const unknownMethod: Probe = async (bench) => {
  const answer = await bench.ask('wirelens/no-such-method', { owed: true });
  const found = expectError('An invented method', answer, ERROR_CODE.methodNotFound, bench.modernStatus(404));
  // The MUST is on the page of Streamable HTTP.
  return bench.overHttp ? found : { ...found, level: 'should' };
};

export const ping: Probe = async (bench) => {
  const answer = await bench.ask('ping', { owed: true });
  requireMessage('ping', answer);
  const empty = isObject(answer.result) && Object.keys(answer.result).every((key) => key === '_meta');
  return judge(empty, 'ping', answer, 'an empty result, {}');
};

export const discover: Probe = async (bench) => {
  const answer = await bench.ask('server/discover', { owed: true });
  requireMessage('server/discover', answer);
  const named = asStrings(dig(answer.result, 'supportedVersions')).length > 0;
  return judge(named, 'server/discover', answer, 'a result with supportedVersions');
};

export const versionEchoed: Probe = async (bench) => {
  const what = `initialize with the invented revision ${PAST_REVISION}`;
  const answer = await bench.offer(PAST_REVISION);
  requireMessage(what, answer);
  if (!served(answer)) return verdict('note', what, answer);
  const echoed = dig(answer.result, 'protocolVersion') === PAST_REVISION;
  const detail = `${what} was answered with ${echoed ? 'that same' : 'another'} revision.`;
  return { outcome: echoed ? 'failed' : 'passed', detail, row: answer.row };
};

async function listOrControl(bench: Bench): Promise<string> {
  const [kind] = bench.declaredLists;
  return kind && served(await bench.ask(LISTS[kind].method)) ? LISTS[kind].method : bench.control();
}

export const unsupportedVersion: Probe = async (bench) => {
  const what = `A request in the invented revision ${FUTURE_REVISION}`;
  const answer = await bench.askOnArrival({ meta: { [META.protocolVersion]: quote(FUTURE_REVISION) } });
  return codeOf(answer) === ERROR_CODE.unsupportedRevision &&
    asStrings(dig(answer.error, 'data', 'supported')).length === 0
    ? judge(false, what, answer, 'the supported revisions in data.supported')
    : expectError(what, answer, ERROR_CODE.unsupportedRevision, bench.modernStatus(400));
};

export const missingMeta: Probe = async (bench) => {
  const method = await listOrControl(bench);
  const answer = await bench.ask(method, { meta: { [META.clientCapabilities]: undefined } });
  return expectError(`${method} without clientCapabilities`, answer, ERROR_CODE.invalidParams, bench.modernStatus(400));
};
