import { statSync } from 'node:fs';
import { TAP_SUFFIX } from '#shared/api/tap';
import { errorMessage } from '#shared/format';
import type { Found } from '#shared/secrets/found';
import { hideInTarget } from '#shared/secrets/settings';
import { finish } from '#shared/work';
import { Gate } from '../../model/gate/gate';
import { maskFile } from '../../model/gate/mask-file';
import { SecretReporter, type Report } from '../../model/gate/report';
import { Log } from '../../model/log';
import { encodeFileHeader, encodeRecord } from '../../recording/codec';
import { LineFile } from '../../recording/file';
import { keepInherited, splitSecrets } from '../../recording/masking/config';
import { withFingerprints } from '../../recording/masking/fingerprint';
import { sessionIdHider } from '../../recording/masking/session-ids';
import { Sweep } from '../../recording/masking/sweep';
import { Vault } from '../../recording/masking/vault';
import { Recorder } from '../../recording/recorder';
import { Recording } from '../../recording/recording';
import type { WireRecord } from '../../recording/records';
import { choicesOf } from '../../storage/library/choices';
import { newRecordingPath, newSessionId, recordingPath, updateEdits } from '../../storage/sessions/folder';
import { lock } from '../../storage/sessions/lock';
import { digest } from '../../system/files';
import type { TapStart } from './messages';
import { announceRun } from './runs';

/** A host waits for the tap to exit, so a file is read again only if that is quick. */
const REPORTED_BYTES = 16 << 20;

/** Writes records without indexing them, which is left to whoever reads the file. The file begins with the first connection. */
export class TapRecording extends Recording {
  lastConnection = 0;
  /** When what is being recorded crossed the tap. */
  time = 0;
  /** Its index has only the connections, whose settings the gate needs. */
  readonly #log = new Log(this);
  readonly #vault = new Vault();
  readonly #warnings: string[] = [];
  readonly sweep = new Sweep(this.#vault, {
    file: () => this.file,
    onFound: (found) => this.#coverLate(found),
    onError: (error) => this.#warnings.push(`The recording may show a secret in an early row. ${errorMessage(error)}`),
  });
  #sessionId: string | undefined;
  readonly #shown: TapStart['shown'];
  #hideSessionId: ((id: string) => string) | undefined;
  #unlock: (() => void) | undefined;
  #warnedOfDisk = false;
  #unannounced: Parameters<typeof announceRun>[0] | undefined;

  constructor(private readonly start: TapStart) {
    super();
    const { server, shown, secrets, choices } = start;
    const { keep, table } = this.#vault;
    table.adoptTyped(choices);
    for (const [name, value] of secrets) keep(name, value);
    if (server.target.kind === 'stdio') keepInherited(this.#vault, process.env);
    // The runs of one server share an id, so that it is reviewed once and its newest run can be found.
    const masked = this.#vault.masked(JSON.stringify([shown.name, splitSecrets(shown).config.target]), {
      isJson: true,
    });
    this.#shown = { ...shown, id: `tap-${digest(masked)}` };
    hideInTarget(server.target, keep);
    try {
      for (const { id } of [shown, this.#shown]) table.adopt(choicesOf(id));
    } catch (error) {
      this.#warnings.push(errorMessage(error));
    }
  }

  /** A session is masked again when it leaves the data folder. A file is outside it already, and a host may kill the tap. */
  #coverLate(found: Found[]): void {
    const { file } = this;
    const hideSessionId = this.#hideSessionId;
    if (this.#sessionId)
      return updateEdits(this.#sessionId, ({ fingerprints }) => ({
        fingerprints: withFingerprints(fingerprints, found),
      }));
    if (!file || !hideSessionId) return;
    file.flush();
    if (file.writeError) throw new Error(file.writeError);
    maskFile(file.path, new Gate(this.#log, this.#vault, { sessionIdHider: () => hideSessionId }));
    this.file = new LineFile(file.path, 'append');
    file.close();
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
    const sessionId = (this.#sessionId = newSessionId() + TAP_SUFFIX);
    const name = this.#vault.mask(this.#shown.name);
    this.#unlock = lock(newRecordingPath(sessionId));
    this.#create(recordingPath(sessionId));
    updateEdits(sessionId, () => ({ name }));
    this.#unannounced = { sessionId, serverId: this.#shown.id, name, started: this.time };
  }

  newRecorder(): Recorder {
    const { file, server } = this.start;
    if (!this.file) {
      if (file === undefined) this.#beginSession();
      else this.#beginFile(file);
    }
    return new Recorder({ log: this, vault: this.#vault, hideSessionId: this.#hideSessionId }, server, {
      shown: this.#shown,
      origin: 'host',
    });
  }

  override append(record: WireRecord): number {
    record.time = this.time;
    if (record.type === 'connection') {
      this.lastConnection = record.connection;
      this.#log.index.add(record, 0);
    }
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

  /** What the closed file of `--record` masks. It is read anew, since the tap keeps no index. */
  async report(): Promise<Report | undefined> {
    const { file } = this;
    const hideSessionId = this.#hideSessionId;
    if (!file || !hideSessionId || file.writeError) return undefined;
    try {
      if (statSync(file.path).size > REPORTED_BYTES) throw new Error('It is large, and "wirelens export" lists them.');
      const log = new Log(Recording.open(file.path));
      log.findings.backlog.waitsToBeAsked = true;
      await log.load();
      const reporter = new SecretReporter(new Gate(log, this.#vault, { sessionIdHider: () => hideSessionId }));
      finish(reporter.records());
      return reporter.report;
    } catch (error) {
      this.#warnings.push(`The masks in the recording are not listed. ${errorMessage(error)}`);
      return undefined;
    }
  }

  override close(): void {
    super.close();
    this.#unlock?.();
  }
}
