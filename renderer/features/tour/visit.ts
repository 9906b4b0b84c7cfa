import type { DemoFault } from '#shared/servers/faults';
import { newServer } from '#shared/servers/target';
import { engine, useWorkspace } from '../../state/engine';
import { openCall } from '../../state/entries/open';
import { connect } from '../../state/servers';
import { STOPS, useTour } from './stops';

/** Starts the demo with the fault, in place of the stop before, and opens the call that shows it. */
export async function visit(fault: DemoFault): Promise<void> {
  const { tool, input } = STOPS[fault];
  const previous = useWorkspace.getState().servers.find(({ config }) => config.id === useTour.getState().serverId)
    ?.config.id;
  const config = newServer({ kind: 'demo', fault }, {}, fault);
  useTour.setState({ fault, serverId: config.id });
  if (previous) await engine.disconnect(previous);
  // A change shows against the connection before.
  await connect(fault === 'changed-contract' ? { ...config, target: { kind: 'demo' } } : config);
  if (previous) await engine.removeServer(previous);
  if (useTour.getState().serverId !== config.id) return;
  if (fault === 'changed-contract') await connect(config);
  await openCall(config.id, 'tools/call', JSON.stringify({ name: tool, arguments: input }));
}
