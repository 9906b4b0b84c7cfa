import { describe, expect, it } from 'vitest';
import { CLI, fromRoot, node, openEngine, unruly, until, wirelens } from '../../../../e2e/support/engine';
import { rowsInScope } from './scope';

describe('filtering', () => {
  it('selects by each kind of term', async () => {
    const { connect, rows } = openEngine();
    const demo = await connect(node(CLI, 'demo'));
    const added = await demo.call('add_task', '{"title":"Größe \\"XL\\" order"}');
    const failed = await demo.call('complete_task', '{"task_id":"T-9"}');
    const other = await (await connect(unruly())).call('missing');
    const ids = (query) => rows(`method:tools/call ${query}`).map(({ id }) => id);
    expect(ids('is:error')).toEqual([failed.rowId, other.rowId]);
    expect(ids('-is:error')).toEqual([added.rowId]);
    expect(ids('status:iserror,-32602 server:unruly')).toEqual([other.rowId]);
    expect(ids('name:add dur:<1min size:>100b dir:out')).toEqual([added.rowId]);
    expect(ids('GRÖßE')).toEqual([added.rowId]);
    expect(ids('t-4')).toEqual([added.rowId]);
    expect(ids('-t-4 -t-9')).toEqual([other.rowId]);
    expect(ids('direction')).toEqual([]);
  });

  it('moves a row into a live filter when it changes', async () => {
    const { connect, api } = openEngine();
    const server = await connect(unruly());
    api.setFilter('is:cancelled,error name:hang,missing');
    const hanging = server.call('hang', '{}', 'mine');
    await server.call('missing');
    expect(api.rows(0, 10).map(({ name }) => name)).toEqual(['missing']);
    api.cancel('mine');
    await hanging;
    expect(api.rows(0, 10).map(({ name }) => name)).toEqual(['hang', 'missing']);
  });

  it('lists and searches notes as they change, also for an export and in a terminal', async () => {
    const { connect, api, rows, session } = openEngine();
    const server = await connect(unruly());
    const [first, second] = [(await server.call('echo')).rowId, (await server.call('missing')).rowId];
    const shown = () => api.rows(0, 10).map(({ id }) => id);
    expect(rows('is:noted')).toEqual([]);
    await api.setNote(second, 'Ärger on Friday');
    await api.setNote(first, 'Fine');
    expect(shown()).toEqual([first, second]);
    await api.setNote(first, '');
    expect(shown()).toEqual([second]);
    expect(rows('method:tools/call -"ärger ON"')).toMatchObject([{ id: first }]);
    await api.setNote(second, 'Mended on Friday');
    expect(shown()).toEqual([first, second]);
    expect(await rowsInScope(session.log, { query: 'friday' })).toEqual({ rows: [second], leftOut: 0 });
    const { stdout } = await wirelens(['log', session.log.recording.file.path, '--filter', 'is:noted friday']);
    expect(stdout.trimEnd().split('\n')).toEqual([expect.stringMatching(/missing.*note: Mended on Friday/)]);
  });

  it('keeps every message of a flood, in order', async () => {
    const { connect, api } = openEngine();
    await (await connect(node(fromRoot('e2e/servers/load-server.mjs')))).call('flood', '{"count":100000}');
    api.setFilter('method:notifications/message');
    expect(
      api.rows(0, Infinity).filter(({ preview }, index) => preview.includes(`"event-${index + 1}-end"`)),
    ).toHaveLength(100_000);
    api.setFilter('event-99999-end');
    expect(await until(() => api.rows(0, 5)[0])).toMatchObject({ preview: expect.stringContaining('"n":99999') });
  });
});
