import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { WorkspaceState } from '#shared/api/index';

import type { ServerState } from '#shared/api/servers';
import type { ServerConfig } from '#shared/servers/config';
import { LIST_KINDS } from '#shared/wire/lists';
import { dataSubfolder } from '../files';
import { Recording } from '../recording/recording';
import { Vault } from '../secrets/vault';
import { Catalog, listerOf } from '../views/catalog';
import { Questions } from './questions';
import { RunningCalls } from './running-calls';
import { ServerSlot } from './server-slot';

/** All that is open in the app: one recording, and the servers that feed it. */
export class Workspace {
  readonly vault = new Vault();
  readonly recording: Recording;
  readonly catalog: Catalog;
  readonly servers = new Map<string, ServerSlot>();
  readonly calls = new RunningCalls(this);
  readonly questions = new Questions(this);

  constructor(readonly onChange: () => void) {
    const name = `${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}-${crypto.randomUUID().slice(0, 8)}`;
    this.recording = Recording.create(join(dataSubfolder('sessions'), `${name}.wirelens`));
    this.recording.onChange = onChange;
    this.catalog = new Catalog(this.recording);
  }

  server(serverId: string): ServerSlot {
    const slot = this.servers.get(serverId);
    if (!slot) throw new Error('That server is no longer in the list.');
    return slot;
  }

  connect(config: ServerConfig): Promise<void> {
    const slot = this.servers.get(config.id) ?? new ServerSlot(config, this);
    this.servers.set(config.id, slot);
    slot.configure(config);
    return slot.connect();
  }

  #serverState({ config, status, mirror, subscriptions }: ServerSlot): ServerState {
    const { recording } = this;
    const latest = recording.index.conversations.findLast(
      ({ server, revision }) => server.id === config.id && revision,
    );
    const lists: ServerState['lists'] = {};
    for (const kind of LIST_KINDS) {
      const listing = listerOf(recording, config.id, kind)?.lists[kind];
      const problem = mirror?.listFailures[kind] ?? listing?.problem;
      if (listing || problem)
        lists[kind] = { version: listing?.pages.at(-1) ?? 0, count: listing?.count ?? 0, problem };
    }
    return {
      config,
      status,
      transport: latest?.transport,
      revision: latest?.revision,
      stateful: latest?.sessionId !== undefined,
      lists,
      subscriptions: Array.from(subscriptions, ([uri, updates]) => ({ uri: this.vault.mask(uri), updates })),
    };
  }

  state(): WorkspaceState {
    return {
      servers: Array.from(this.servers.values(), (slot) => this.#serverState(slot)),
      calls: this.calls.states(),
      questions: this.questions.states(),
    };
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.servers.values(), (slot) => slot.disconnect()));
    const { file, index } = this.recording;
    this.recording.close();
    if (file && index.rows.count === 0) rmSync(file.path);
  }
}
