import type { SecretReport } from '#shared/api/secrets';
import { errorMessage } from '#shared/format';
import type { Job } from '../../system/jobs';
import { keepChoice } from '../../storage/library/choices';
import { withFingerprints } from '../../recording/masking/fingerprint';
import type { Gate, GateOptions } from '../../model/gate/gate';
import type { Recalled } from './recall';
import type { Listed, Report } from '../../model/gate/report';
import { Sweep } from '../../recording/masking/sweep';
import { Vault } from '../../recording/masking/vault';
import { learnFromEdits, readEditsLeniently } from '../../storage/sessions/folder';
import type { SessionStore } from '../../storage/sessions/store';
import type { SessionServer } from './server';

/** What the open session knows of secrets, in this run and from earlier ones. */
export class SessionSecrets {
  readonly vault = new Vault();
  readonly sweep: Sweep;
  /** Whether what earlier runs knew is in the vault. */
  recalled: boolean;
  #recalling: Promise<Recalled> | undefined;
  /** How much of the file has been searched for secrets. What this run records is searched as it is recorded. */
  #learnt: number;
  /** The ids of reported values are their places here. */
  readonly #listed: Listed[] = [];
  readonly #ids = new Map<string, number>();

  constructor(
    private readonly session: SessionStore,
    private readonly servers: ReadonlyMap<string, SessionServer>,
  ) {
    const { recording } = session;
    this.recalled = recording.file?.mode === 'create';
    this.#learnt = this.recalled ? Infinity : 0;
    this.vault.table.isTaken = recording.hasMaskNamed;
    learnFromEdits(this.vault, session.edits);
    this.sweep = new Sweep(this.vault, {
      file: () => (recording.file?.mode === 'read' ? undefined : recording.file),
      onFound: (found) => session.edit({ fingerprints: withFingerprints(session.edits.fingerprints, found) }),
      onError: (error) => (session.problem = errorMessage(error)),
    });
  }

  /** Settings and choices change, so each piece of work recalls them anew. */
  recall(): Promise<Recalled> {
    return (this.#recalling ??= this.#recall().finally(() => (this.#recalling = undefined)));
  }

  async #recall(): Promise<Recalled> {
    const { session, vault } = this;
    const [{ recall }] = await Promise.all([import('./recall'), session.loaded]);
    // Whoever else writes the session goes on learning.
    vault.table.remember(readEditsLeniently(session.id).fingerprints ?? []);
    const recorded = session.recording.index.conversations.map(({ server }) => ({
      config: { ...server, fromFile: true },
    }));
    const recalled = await recall(vault, [...recorded, ...this.servers.values()]);
    this.recalled = true;
    return recalled;
  }

  async gate(job: Job, { sessionIdHider }: GateOptions = {}): Promise<Gate & { problem?: string }> {
    const [{ Gate }, { servers, problem }] = await Promise.all([import('../../model/gate/gate'), this.recall()]);
    const gate = new Gate(this.session.recording, this.vault, { servers, sessionIdHider });
    this.#learnt = await job.pace(gate.learning(this.#learnt));
    return Object.assign(gate, { problem });
  }

  /** The report as the window may have it: with ids, and without the values. */
  publish({ values, ...rest }: Report): SecretReport {
    return {
      ...rest,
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
    const { session, vault } = this;
    const all = new Set([
      ...session.recording.index.conversations.map(({ server }) => server.id),
      ...this.servers.keys(),
    ]);
    for (const serverId of all)
      keepChoice(serverId, { name, value, isSecret }, serverIds.has(serverId) || serverIds.size === 0);
    const masked = vault.table.choose(name, value, isSecret).map((secret): [string, string] => [secret.name, value]);
    const others = Object.entries(session.edits.unmasked ?? {}).filter(([, other]) => other !== value);
    session.edit({ unmasked: Object.fromEntries(isSecret ? others : [...others, ...masked]) });
  }
}
