import type { SecretReport } from '#shared/api/secrets';
import { errorMessage } from '#shared/format';
import type { ServerConfig } from '#shared/servers/config';
import type { Gate, GateOptions } from '../../model/gate/gate';
import type { GatedLog } from '../../model/gate/gated-log';
import type { ListedSecret, Report } from '../../model/gate/report';
import { keepSecrets, type Secrets } from '../../recording/masking/config';
import { withFingerprints } from '../../recording/masking/fingerprint';
import { Sweep } from '../../recording/masking/sweep';
import { Vault } from '../../recording/masking/vault';
import { choicesOf, keepChoice } from '../../storage/library/choices';
import { learnFromEdits, readEditsLeniently } from '../../storage/sessions/folder';
import type { SessionStore } from '../../storage/sessions/store';
import { pace, type Operation } from '../../system/operation';
import type { Recalled } from './recall';

/** What the open session knows of secrets, in this run and from earlier ones. */
export class SessionSecrets {
  readonly vault = new Vault();
  readonly sweep: Sweep;
  /** Whether what earlier runs knew is in the vault. */
  recalled: boolean;
  /** Why the stored secrets could not be looked for. */
  problem: string | undefined;
  #recalling: Promise<Recalled> | undefined;
  /** How much of the file has been searched for secrets. What this run records is searched as it is recorded. */
  #learnt: number;
  /** The ids of reported values are their places here. */
  readonly #listed: ListedSecret[] = [];
  readonly #ids = new Map<string, number>();

  constructor(
    private readonly store: SessionStore,
    private readonly servers: ReadonlyMap<string, { config: ServerConfig; secrets: Secrets }>,
  ) {
    const { log } = store;
    this.recalled = log.recording.file?.mode === 'create';
    this.#learnt = this.recalled ? Infinity : 0;
    this.vault.table.isTaken = log.recording.hasMaskNamed;
    learnFromEdits(this.vault, store.edits);
    this.sweep = new Sweep(this.vault, {
      file: () => (store.isTransient || log.recording.file?.mode === 'read' ? undefined : log.recording.file),
      onFound: (found) => store.edit({ fingerprints: withFingerprints(store.edits.fingerprints, found) }),
      onError: (error) => (store.problem = errorMessage(error)),
    });
  }

  /** Takes in a server whose settings have been filled in. */
  adopt(config: ServerConfig, secrets: Secrets): void {
    this.vault.table.adopt(choicesOf(config.id));
    keepSecrets(this.vault, config, secrets);
  }

  /** Settings and choices change, so each piece of work recalls them anew. */
  recall(): Promise<Recalled> {
    return (this.#recalling ??= this.#recall().finally(() => (this.#recalling = undefined)));
  }

  async #recall(): Promise<Recalled> {
    const { store, vault } = this;
    const [{ recall }] = await Promise.all([import('./recall'), store.loaded]);
    // Whoever else writes the session goes on learning.
    vault.table.remember(readEditsLeniently(store.id).fingerprints ?? []);
    const { conversations, savedEdits } = store.log.index;
    const known = [...conversations.map(({ server }) => server), ...(store.edits.servers ?? savedEdits?.servers ?? [])];
    const recorded = known.map((server) => ({ config: { ...server, fromFile: true } }));
    const recalled = await recall(vault, [...recorded, ...this.servers.values()]);
    this.recalled = true;
    this.problem = recalled.problem;
    return recalled;
  }

  async gate(operation?: Operation, { sessionIdHider }: GateOptions = {}): Promise<Gate> {
    const [{ Gate }, { servers }] = await Promise.all([import('../../model/gate/gate'), this.recall()]);
    const gate = new Gate(this.store.log, this.vault, { servers, sessionIdHider });
    const learning = gate.learning(this.#learnt);
    this.#learnt = await (operation?.pace('Looking for secrets', learning) ?? pace(learning));
    return gate;
  }

  async gatedLog(operation?: Operation): Promise<GatedLog> {
    const [{ GatedLog }, gate] = await Promise.all([import('../../model/gate/gated-log'), this.gate(operation)]);
    return new GatedLog(gate);
  }

  /** The report as the window may have it: with ids, and without the values. */
  publish({ values, ...rest }: Report): SecretReport {
    return {
      ...rest,
      problem: this.problem,
      values: values.map((listed) => {
        const { value, serverIds: _serverIds, ...shown } = listed;
        const key = value === undefined ? listed.name : ` ${value}`;
        const id = this.#ids.get(key) ?? this.#listed.length;
        this.#ids.set(key, id);
        this.#listed[id] = listed;
        return { ...shown, id: String(id) };
      }),
    };
  }

  choose(id: string, isSecret: boolean): void {
    const listed = this.#listed[Number(id)];
    if (!listed) throw new Error('That value is from another session. Open the list again.');
    const { name, value, serverIds } = listed;
    if (value === undefined) throw new Error(`The value of ${name} was never stored, so it cannot be brought back.`);
    const { store, vault } = this;
    const all = new Set([...store.log.index.conversations.map(({ server }) => server.id), ...this.servers.keys()]);
    for (const serverId of all)
      keepChoice(serverId, { name, value, isSecret }, serverIds.has(serverId) || serverIds.size === 0);
    const masked = vault.table.choose(name, value, isSecret).map((secret): [string, string] => [secret.name, value]);
    const others = Object.entries(store.edits.unmasked ?? {}).filter(([, other]) => other !== value);
    store.edit({ unmasked: Object.fromEntries(isSecret ? others : [...others, ...masked]) });
  }
}
