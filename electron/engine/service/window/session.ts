import type { CallRequest } from '#shared/api/calls';
import type { WorkspaceState } from '#shared/api/index';
import type { ServerEdit, ServerState } from '#shared/api/servers';
import type { ServerConfig } from '#shared/servers/config';
import { LIST_KINDS } from '#shared/wire/lists';
import { lastOpened } from '../../client/resume';
import type { CallEnd } from '../../client/run-call';
import { listStateOf } from '../../model/views/catalog';
import type { Secrets } from '../../recording/masking/config';
import { maskWindowState } from '../../recording/masking/mask-typed';
import { withEdit } from '../../storage/library/edits';
import { asLaunched, saveServer, savedServers } from '../../storage/library/saved-servers';
import type { SessionStore } from '../../storage/sessions/store';
import { Session } from '../session/session';
import { ListedServer } from './listed-server';
import { Questions } from './questions';

/** A session in the data folder, with a person at a window to answer questions and to edit its servers. */
export class WindowSession extends Session<ListedServer> {
  readonly questions = new Questions(this);
  /** Resolves once the latest drafts are stored. */
  windowStateSaved: Promise<unknown> = Promise.resolve();
  /** With its secrets, which only this run of the app keeps. */
  #windowState: string | undefined;
  /** How many of the recording's connections have had their server put on the list. */
  #adopted = 0;
  readonly #closing = new AbortController();
  #watchesSaved = false;

  constructor(store: SessionStore, onChange: (changes?: number) => void) {
    super(store, onChange);
    const { servers } = store.edits;
    for (const config of servers ?? [])
      this.servers.set(config.id, Object.assign(new ListedServer(config, this), { stored: config }));
    this.followSaved();
    if (servers || this.log.recording.file?.mode === 'create') this.#adopted = Infinity;
    else void store.loaded.then(() => this.#finishAdopting());
  }

  /** Lists the servers of a recording that was made elsewhere. None of them runs before the person has reviewed it. */
  #adopt(configs: ServerConfig[]): void {
    for (const config of configs) {
      if (this.servers.get(config.id)?.sync) continue;
      this.servers.set(config.id, new ListedServer({ ...config, fromFile: true, fromRecording: true }, this));
    }
  }

  #adoptNewConnections(): void {
    const { conversations } = this.log.index;
    if (this.#adopted >= conversations.length) return;
    this.#adopt(conversations.slice(this.#adopted).map(({ server }) => server));
    this.#adopted = conversations.length;
  }

  #finishAdopting(): void {
    this.#adoptNewConnections();
    this.#adopt(this.log.index.savedEdits?.servers ?? []);
    if (!this.store.following) this.#adopted = Infinity;
    this.followSaved();
    this.onConfigChange();
  }

  followSaved(): void {
    for (const server of this.servers.values()) void server.follow();
  }

  /** Has each server's `follow` called whenever a saved server changes. */
  watchSaved(): void {
    if (!this.#watchesSaved) savedServers.watch(this.#closing.signal, () => this.followSaved());
    this.#watchesSaved = true;
  }

  readonly onConfigChange = (): void =>
    this.store.edit({ servers: Array.from(this.servers.values(), ({ stored, config }) => stored ?? config) });

  connect(config: ServerConfig, secrets?: Secrets): Promise<void> {
    const server = this.servers.get(config.id) ?? new ListedServer(config, this, secrets);
    this.servers.set(config.id, server);
    // A window's copy of a saved server may be out of date.
    if (!server.isSaved || config.fromRecording) void server.configure(config);
    return server.connect();
  }

  /** Connects the server that the command line named. */
  async launch(named: ServerConfig): Promise<void> {
    const { config, secrets } = await asLaunched(named);
    await this.connect(config, secrets);
  }

  async edit({ before, after, keep, connect }: ServerEdit): Promise<void> {
    const listed = this.servers.get(after.id);
    void listed?.follow();
    const server = !listed?.config.fromRecording === !after.fromRecording ? listed : undefined;
    const saved = after.fromRecording ? undefined : savedServers.read(after.id);
    let config = withEdit(server?.config ?? saved?.config ?? before, before, after);
    if (server && !saved) await server.configure(config);
    if (saved || keep) {
      const written = await saveServer(config, server?.secrets);
      if (written.id === config.id) config = written;
    }
    await server?.follow(true);
    if (!connect || server?.status.state === 'connected') return;
    // The session of a recording, or of a log that is only followed, is somebody else's.
    void (server?.connect({ resume: !after.fromRecording && !this.store.following }) ?? this.connect(config));
  }

  remove(serverId: string): Promise<void> {
    const server = this.server(serverId);
    this.servers.delete(serverId);
    this.onConfigChange();
    return server.disconnect();
  }

  override call(request: CallRequest): Promise<CallEnd> {
    const called = super.call(request);
    this.server(request.serverId).lastCall = request;
    return called;
  }

  async loadWindowState(): Promise<string | undefined> {
    // A saved file has it in its last line.
    if (this.store.edits.windowState === undefined && this.#adopted !== Infinity) await this.store.loaded;
    return this.#windowState ?? this.store.edits.windowState;
  }

  saveWindowState(windowState: string): void {
    this.#windowState = windowState;
    // The drafts of a session that is only followed belong to whoever writes it.
    if (this.store.following) return;
    const store = () =>
      this.#windowState === windowState && this.store.edit({ windowState: maskWindowState(windowState, this.vault) });
    if (this.secrets.recalled) store();
    else this.windowStateSaved = this.secrets.recall().then(store);
  }

  #serverState(server: ListedServer): ServerState {
    const { config, status, sync, subscriptions } = server;
    const { log } = this;
    const latest = lastOpened(log.index.connectionsTo(config.id));
    const lists: ServerState['lists'] = {};
    for (const kind of LIST_KINDS) {
      const list = listStateOf(log, config.id, kind, sync?.listFailures[kind]);
      if (list) lists[kind] = list;
    }
    return {
      config,
      status,
      auth: sync?.connection.auth?.state,
      transport: latest?.transport,
      revision: latest?.revision,
      stateful: latest?.sessionId !== undefined,
      resumable: server.isResumable,
      answered: server.answers.given(config).length > 0,
      lists,
      subscriptions: Array.from(subscriptions, ([uri, updates]) => ({ uri: this.vault.mask(uri), updates })),
    };
  }

  state(): WorkspaceState {
    this.#adoptNewConnections();
    return {
      session: this.store.state(),
      servers: Array.from(this.servers.values(), (server) => this.#serverState(server)),
      operations: this.operations.states(),
      reportVersion: this.reportVersion,
      questions: this.questions.states(),
    };
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.stop();
    await Promise.all([this.windowStateSaved, this.secrets.sweep.end()]);
    this.store.close();
  }
}
