import { expect, onTestFinished, test, vi } from 'vitest';
import { conversation } from '../../../../e2e/support/conversation';
import { LEGACY } from '../../../../e2e/support/protocol';
import { ListStates } from './list-states';

function listing() {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const talk = conversation(LEGACY).open();
  const onChange = vi.fn();
  const states = new ListStates(talk.recording, onChange);
  const state = () => states.of(talk.recording.index.conversations[0].server.id, 'resources', undefined);
  function page(cursor, nextCursor) {
    const resources = Array.from({ length: 1000 }, (_, n) => ({ name: 'a', uri: `a://${cursor}/${n}` }));
    talk.answer('resources/list', { resources, nextCursor }, { cursor });
    return state();
  }
  return { talk, onChange, state, page };
}

test('a growing list is counted at once, and gets its next version after a rest', () => {
  const { onChange, state, page } = listing();
  const first = page(undefined, 'b');
  expect(page('b', 'c')).toEqual({ version: first.version, count: 2000, growing: true });
  vi.runAllTimers();
  expect(onChange).toHaveBeenCalledOnce();
  expect(state().version).toBeGreaterThan(first.version);
});

test.each([
  ['its last page', ({ page }) => page('c', undefined)],
  ['the end of its connection', ({ talk }) => talk.recorder.record({ type: 'event', event: 'closed', message: '' })],
])('%s brings all of it without a rest', (_what, end) => {
  const started = listing();
  const first = started.page(undefined, 'b');
  started.page('b', 'c');
  end(started);
  expect(started.state().version).toBeGreaterThan(first.version);
  expect(started.state().growing).toBeUndefined();
});
