import { TAP_SUFFIX } from '#shared/api/tap';
import { errorMessage } from '#shared/format';
import { hideInTarget, hideInVariable } from '#shared/secrets/places';
import { digest } from '../files';
import { encodeFileHeader, encodeRecord } from '../recording/codec';
import { LineFile } from '../recording/file';
import { Recording } from '../recording/recording';
import type { WireRecord } from '../recording/records';
import { Tape } from '../recording/tape';
import { splitSecrets } from '../secrets/config';
import { sessionIdHider } from '../secrets/session-ids';
import { Vault } from '../secrets/vault';
import { newSessionId, recordingPath, updateEdits } from '../sessions/folder';
import { lock } from '../sessions/lock';
import { announceRun } from './runs';
import type { TapStart } from './sightings';

/** Writes records without indexing them, which is left to whoever reads the file. The file begins with the first tape. */
export class TapRecording extends Recording {
  /** When what is being recorded crossed the tap. */
  time = 0;
  readonly #vault = new Vault();
  readonly #warnings: string[] = [];
  readonly #shown: TapStart['shown'];
  #hideSessionId: ((id: string) => string) | undefined;
  #unlock: (() => void) | undefined;
  #warnedOfDisk = false;
  #unannounced: Parameters<typeof announceRun>[0] | undefined;

  constructor(private readonly start: TapStart) {
    super();
    const { server, shown, secrets } = start;
    const { keep } = this.#vault;
    for (const [name, value] of secrets) keep(name, value);
    if (server.target.kind === 'stdio')
      for (const [name, value = ''] of Object.entries(process.env)) hideInVariable({ name, value }, keep);
    // The runs of one server share an id, so that it is reviewed once and its newest run can be found.
    const masked = this.#vault.maskJson(JSON.stringify([shown.name, splitSecrets(shown).config.target]));
    this.#shown = { ...shown, id: `tap-${digest(masked)}` };
    hideInTarget(server.target, keep);
  }

  #create(path: string): void {
    this.file = new LineFile(path, 'create');
    this.file.append(encodeFileHeader(new Date()));
  }

  #beginFile(path: string): void {
    try {
      this.#create(path);
    } catch (error) {
      this.#warnings.push(`${errorMessage(error)} This run is recorded as a session in the data folder.`);
      return this.#beginSession();
    }
    this.#hideSessionId = sessionIdHider(this.#vault);
    try {
      this.#unlock = lock(path);
    } catch {
      // The lock lives in the data folder, and only lets the app follow the file.
    }
  }

  #beginSession(): void {
    const sessionId = newSessionId() + TAP_SUFFIX;
    const name = this.#vault.mask(this.#shown.name);
    this.#unlock = lock(recordingPath(sessionId));
    this.#create(recordingPath(sessionId));
    updateEdits(sessionId, () => ({ name }));
    this.#unannounced = { sessionId, serverId: this.#shown.id, name, started: this.time };
  }

  newTape(): Tape {
    const { file, server } = this.start;
    if (!this.file) {
      if (file === undefined) this.#beginSession();
      else this.#beginFile(file);
    }
    return new Tape({ recording: this, vault: this.#vault, hideSessionId: this.#hideSessionId }, server, {
      shown: this.#shown,
    });
  }

  override append(record: WireRecord): number {
    record.time = this.time;
    // A tape numbers itself by the connections in the index.
    if (record.type === 'connection') this.index.add(record, 0);
    this.file?.append(encodeRecord(record));
    return 0;
  }

  /** Writes what waits, and returns what the person has yet to be told. */
  flush(): string[] {
    this.file?.flush();
    if (this.#unannounced && !this.file?.writeError) {
      announceRun(this.#unannounced);
      this.#unannounced = undefined;
    }
    if (this.file?.writeError && !this.#warnedOfDisk) {
      this.#warnedOfDisk = true;
      this.#warnings.push(this.file.writeError);
    }
    return this.#warnings.splice(0);
  }

  override close(): void {
    super.close();
    this.#unlock?.();
  }
}
