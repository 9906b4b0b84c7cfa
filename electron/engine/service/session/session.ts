import type { CallRequest, CallResult } from '#shared/api/calls';
import type { WorkspaceState } from '#shared/api/index';
import type { ServerEdit, ServerState } from '#shared/api/servers';
import type { ServerConfig } from '#shared/servers/config';
import { LIST_KINDS } from '#shared/wire/lists';
import { Jobs } from '../../system/jobs';
import { withEdit } from '../../storage/library/edits';
import { asLaunched, saveServer, savedServers } from '../../storage/library/saved-servers';
import { runCall } from '../../client/call';
import { lastOpened } from '../../client/resume';
import type { Log } from '../../model/log';
import type { Secrets } from '../../recording/masking/config';
import { maskWindowState } from '../../recording/masking/mask-typed';
import type { Vault } from '../../recording/masking/vault';
import { SessionStore } from '../../storage/sessions/store';
import { Catalog } from '../../model/views/catalog';
import { ListStates } from './list-states';
import { Questions } from './questions';
import { RunningCalls } from './running-calls';
import { SessionServer } from './server';
import { SessionSecrets } from './secrets';

/** All that is open in the app: one session, and the servers that feed it. */
export class Workspace {
  readonly secrets: SessionSecrets;
  readonly vault: Vault;
  readonly recording: Log;
  readonly catalog: Catalog;
  readonly servers = new Map<string, SessionServer>();
  readonly calls = new RunningCalls(this);
  readonly questions = new Questions(this);
  readonly jobs = new Jobs();
  /** Whether a fixture is being replayed. */
  replaying = false;
  /** Resolves once the latest drafts are stored. */
  windowStateSaved: Promise<unknown> = Promise.resolve();
  readonly #lists: ListStates;
  /** With its secrets, which only this run of the app keeps. */
  #desk: string | undefined;
  /** How many of the recording's connections have had their server put on the list. */
  #adopted = 0;
  readonly #closing = new AbortController();
  #watchesSaved = false;

  constructor(
    readonly onChange: () => void,
    readonly session = SessionStore.create(),
  ) {
    this.recording = session.recording;
    this.recording.onChange = onChange;
    this.secrets = new SessionSecrets(session, this.servers);
    this.vault = this.secrets.vault;
    this.catalog = new Catalog(this.recording);
    this.#lists = new ListStates(this.recording, onChange);
    const { servers } = session.edits;
    for (const config of servers ?? [])
      this.servers.set(config.id, Object.assign(new SessionServer(config, this), { stored: config }));
    this.followSaved();
    if (servers || this.recording.file?.mode === 'create') this.#adopted = Infinity;
    else void session.loaded.then(() => this.#finishAdopting());
  }

  /** Lists the servers of a recording that was made elsewhere. None of them runs before the person has reviewed it. */
  #adopt(configs: ServerConfig[]): void {
    for (const config of configs) {
      if (this.servers.get(config.id)?.mirror) continue;
      this.servers.set(config.id, new SessionServer({ ...config, fromFile: true, fromRecording: true }, this));
    }
  }

  #adoptNewConnections(): void {
    const { conversations } = this.recording.index;
    if (this.#adopted >= conversations.length) return;
    this.#adopt(conversations.slice(this.#adopted).map(({ server }) => server));
    this.#adopted = conversations.length;
  }

  #finishAdopting(): void {
    this.#adoptNewConnections();
    this.#adopt(this.recording.index.savedEdits?.servers ?? []);
    if (!this.session.following) this.#adopted = Infinity;
    this.followSaved();
    this.onConfigChange();
  }

  followSaved(): void {
    for (const slot of this.servers.values()) void slot.follow();
  }

  watchSaved(): void {
    if (!this.#watchesSaved) savedServers.watch(this.#closing.signal, () => this.followSaved());
    this.#watchesSaved = true;
  }

  readonly onConfigChange = (): void =>
    this.session.edit({ servers: Array.from(this.servers.values(), ({ stored, config }) => stored ?? config) });

  server(serverId: string): SessionServer {
    const slot = this.servers.get(serverId);
    if (!slot) throw new Error('That server is no longer in the list.');
    return slot;
  }

  connect(config: ServerConfig, secrets?: Secrets): Promise<void> {
    const slot = this.servers.get(config.id) ?? new SessionServer(config, this, secrets);
    this.servers.set(config.id, slot);
    // A window's copy of a saved server may be out of date.
    if (!slot.isSaved || config.fromRecording) void slot.configure(config);
    return slot.connect();
  }

  /** Connects the server that the command line named. */
  async launch(named: ServerConfig): Promise<void> {
    const { config, secrets } = await asLaunched(named);
    await this.connect(config, secrets);
  }

  async edit({ before, after, keep, connect }: ServerEdit): Promise<void> {
    const listed = this.servers.get(after.id);
    void listed?.follow();
    const slot = !listed?.config.fromRecording === !after.fromRecording ? listed : undefined;
    const saved = after.fromRecording ? undefined : savedServers.read(after.id);
    let config = withEdit(slot?.config ?? saved?.config ?? before, before, after);
    if (slot && !saved) await slot.configure(config);
    if (saved || keep) {
      const written = await saveServer(config, slot?.secrets);
      if (written.id === config.id) config = written;
    }
    await slot?.follow(true);
    if (!connect || slot?.status.state === 'connected') return;
    // The session of a recording, or of a log that is only followed, is somebody else's.
    void (slot?.connect({ resume: !after.fromRecording && !this.session.following }) ?? this.connect(config));
  }

  remove(serverId: string): Promise<void> {
    const slot = this.server(serverId);
    this.servers.delete(serverId);
    this.onConfigChange();
    return slot.disconnect();
  }

  call(request: CallRequest): Promise<CallResult> {
    const slot = this.server(request.serverId);
    const { connection } = slot;
    const params = connection.recorder.vault.fillJson(request.params);
    slot.lastCall = request;
    return this.calls.run(request.callId, connection, (options) =>
      runCall(connection, request.method, params, options),
    );
  }

  async loadWindowState(): Promise<string | undefined> {
    // A saved file has it in its last line.
    if (this.session.edits.desk === undefined && this.#adopted !== Infinity) await this.session.loaded;
    return this.#desk ?? this.session.edits.desk;
  }

  saveWindowState(desk: string): void {
    this.#desk = desk;
    // The drafts of a session that is only followed belong to whoever writes it.
    if (this.session.following) return;
    const store = () => this.#desk === desk && this.session.edit({ desk: maskWindowState(desk, this.vault) });
    if (this.secrets.recalled) store();
    else this.windowStateSaved = this.secrets.recall().then(store);
  }

  #serverState(slot: SessionServer): ServerState {
    const { config, status, mirror, subscriptions } = slot;
    const { recording } = this;
    const latest = lastOpened(recording, config.id);
    const lists: ServerState['lists'] = {};
    for (const kind of LIST_KINDS) {
      const list = this.#lists.of(config.id, kind, mirror?.listFailures[kind]);
      if (list) lists[kind] = list;
    }
    return {
      config,
      status,
      auth: mirror?.connection.auth?.state,
      transport: latest?.transport,
      revision: latest?.revision,
      stateful: latest?.sessionId !== undefined,
      resumable: slot.isResumable,
      answered: slot.answers.given(config).length > 0,
      lists,
      subscriptions: Array.from(subscriptions, ([uri, updates]) => ({ uri: this.vault.mask(uri), updates })),
    };
  }

  state(): WorkspaceState {
    this.#adoptNewConnections();
    return {
      session: this.session.state(),
      servers: Array.from(this.servers.values(), (slot) => this.#serverState(slot)),
      calls: this.calls.states(),
      replaying: this.replaying,
      questions: this.questions.states(),
    };
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.jobs.cancel();
    await Promise.all(Array.from(this.servers.values(), (slot) => slot.disconnect()));
    await Promise.all([this.windowStateSaved, this.secrets.sweep.end()]);
    this.session.close();
  }
}
