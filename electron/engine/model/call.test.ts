import { expect, test } from 'vitest';
import { conversation, STREAM } from '../../../e2e/support/conversation';
import { LEGACY } from '../../../e2e/support/protocol';
import { Call } from './call';
import { fixtureOf } from './fixture/from-log';
import { logsOfCall } from './views/results';
import { rowAt } from './views/rows';

const logged = { method: 'notifications/message', params: { level: 'info', data: 'working' } };

/** The tools whose calls the log message belongs to, as the log, the result pane and a fixture each have it. */
function owners({ log }) {
  const rows = Array.from({ length: log.index.rows.count }, (_, at) => rowAt(log, at + 1));
  const calls = rows.filter(({ method }) => method === 'tools/call');
  const { parent } = rows.find(({ method }) => method === logged.method);
  const { exchanges } = fixtureOf(
    log,
    calls.map(({ id }) => id),
  );
  return {
    log: calls.filter(({ id }) => id === parent).map(({ name }) => name),
    result: calls.filter(({ id }) => logsOfCall(new Call(log, id)).length > 0).map(({ name }) => name),
    fixture: [...exchanges]
      .filter(({ during }) => during.length > 0)
      .map(({ request }) => JSON.parse(request.body).params.name),
  };
}

const everywhere = (...names) => ({ log: names, result: names, fixture: names });

test.each([
  [['a'], ['a']],
  [['a', 'b'], []],
])('on stdio, with the calls %j running, a log message belongs to %j', (running, wanted) => {
  const talk = conversation(LEGACY).open();
  const requests = running.map((name) => talk.request('tools/call', { name }));
  for (const request of requests) talk.client(request);
  talk.server(logged);
  for (const { id } of requests) talk.server(talk.response({ content: [] }, id));
  expect(owners(talk)).toEqual(everywhere(...wanted));
});

test('a log message after a call has ended belongs to none', () => {
  const talk = conversation(LEGACY).open();
  talk.answer('tools/call', { content: [] }, { name: 'a' });
  talk.server(logged);
  expect(owners(talk)).toEqual(everywhere());
});

test.each([
  ['the stream of the first', 0, ['a']],
  ['the GET stream', 2, []],
])('over HTTP, a log message on %s of two calls belongs to %j', (_where, stream, wanted) => {
  const talk = conversation(LEGACY, { over: 'http' }).open();
  const requests = ['a', 'b'].map((name) => talk.request('tools/call', { name }));
  const streams = [...requests.map((request) => talk.http('POST', request)), talk.get()].map((one) =>
    one.head(200, STREAM),
  );
  streams[stream].event(logged);
  for (const [at, { id }] of requests.entries()) streams[at].event(talk.response({ content: [] }, id)).end();
  expect(owners(talk)).toEqual(everywhere(...wanted));
});

test('progress under a token that has ended is not given to the call that runs now', () => {
  const talk = conversation(LEGACY).open();
  talk.answer('tools/call', { content: [] }, { name: 'a', _meta: { progressToken: 'old' } });
  const running = talk.ask('tools/call', { name: 'b' });
  talk.notify('progress', { progressToken: 'old', progress: 1 });
  expect([...new Call(talk.log, running).events()]).toEqual([]);
});
