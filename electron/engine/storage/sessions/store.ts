import { constants, watch } from 'node:fs';
import { chmod, copyFile, rename } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { SessionState } from '#shared/api/sessions';
import { errorMessage } from '#shared/format';
import { Log } from '../../model/log';
import { Recording } from '../../recording/recording';
import { describeFileError, OWNER_ONLY, removeQuietly } from '../../system/files';
import {
  clearAway,
  newRecordingPath,
  newSessionId,
  readEdits,
  readEditsLeniently,
  recordingPath,
  sessionIdAt,
  sessionName,
  storedSessions,
  updateEdits,
  type EditsFile,
} from './folder';
import { isLocked, lock } from './lock';

const WRITER_CHECK_MS = 1000;

const headerOf = ({ recording: { file } }: Log): string => file?.read(0, 200).toString().split('\n')[0] ?? '';

/** The copy appears whole or not at all. */
async function copyInto(id: string, from: string): Promise<void> {
  const partial = `${newRecordingPath(id)}.tmp`;
  try {
    await copyFile(from, partial, constants.COPYFILE_FICLONE);
    await chmod(partial, OWNER_ONLY);
    await rename(partial, recordingPath(id));
  } catch (error) {
    removeQuietly(partial);
    throw new Error(describeFileError(error, recordingPath(id)), { cause: error });
  }
}

/** A recording that is open in the app, with what the person has added to it. Its file is only read until they connect. */
export class SessionStore {
  problem: string | undefined;
  noteEdits = 0;
  /** Called when the session goes on in a copy. */
  onNewId = (): void => {};
  /** Resolves when the whole file, as it was when opened, is in the index. */
  readonly loaded: Promise<void>;
  #formerId: string | undefined;
  #unlock: (() => void) | undefined;
  #stopFollowing: (() => void) | undefined;
  #writable: Promise<void> | undefined;
  /** Why the data folder did not take the recording, which is then in memory. */
  #refusal: string | undefined;
  /** Why the latest edits are not on disk. */
  #unstored: string | undefined;

  private constructor(
    public id: string,
    readonly log: Log,
    public edits: EditsFile,
    unlock?: () => void,
    /** A command's: nothing of it goes into the data folder, and a writer elsewhere is not followed. */
    readonly isTransient = false,
  ) {
    this.#unlock = unlock;
    log.notes = () => this.edits.notes;
    const { file } = log.recording;
    if (file?.mode !== 'read') this.#writable = Promise.resolve();
    else if (!unlock && !isTransient && isLocked(file.path)) this.#follow(file.path);
    this.loaded = this.#load();
  }

  static create(): SessionStore {
    const id = newSessionId();
    let unlock: (() => void) | undefined;
    try {
      unlock = lock(newRecordingPath(id));
      return new SessionStore(id, new Log(Recording.create(recordingPath(id))), {}, unlock);
    } catch (error) {
      const inMemory = new Log(Recording.create(recordingPath(id), { inMemory: true }));
      const session = new SessionStore(id, inMemory, {}, unlock);
      session.#refusal = errorMessage(error);
      return session;
    }
  }

  static open(id: string): SessionStore {
    let edits: EditsFile = {};
    let problem: string | undefined;
    try {
      edits = readEdits(id);
    } catch (error) {
      problem = errorMessage(error);
    }
    if (edits.source) return SessionStore.browse(edits.source.path);
    const log = new Log(Recording.open(recordingPath(id)));
    return Object.assign(new SessionStore(id, log, edits, lock(recordingPath(id))), { problem });
  }

  static browse(file: string): SessionStore {
    const path = resolve(file);
    const log = new Log(Recording.open(path));
    const source = { path, header: headerOf(log) };
    const known = storedSessions().find(
      ({ edits }) => edits.source?.path === path && edits.source.header === source.header,
    );
    // Its servers are read from the file each time, since the file may have grown.
    const session = new SessionStore(known?.id ?? newSessionId(), log, { ...known?.edits, servers: undefined });
    session.edit({ source });
    return session;
  }

  /** A recording in the data folder comes with what the person has added to it. */
  static forCommand(log: Log): SessionStore {
    const { path } = log.recording.file ?? {};
    const id = path === undefined ? undefined : sessionIdAt(path);
    return new SessionStore(id ?? 'command', log, id === undefined ? {} : readEditsLeniently(id), undefined, true);
  }

  static async copyOf(path: string): Promise<SessionStore> {
    Recording.open(path).close();
    const id = newSessionId();
    await copyInto(id, path);
    return SessionStore.open(id);
  }

  async #load(): Promise<void> {
    if (this.#writable) return;
    await this.log.load().catch((error: unknown) => (this.problem = errorMessage(error)));
    const { index } = this.log;
    const isLive = this.isTransient ? isLocked(this.log.recording.file?.path ?? '') : this.following;
    if (!isLive) index.closeAll();
    const { name, notes, windowState } = { ...index.savedEdits, ...this.edits };
    if (index.savedEdits) this.edit({ name, notes, windowState });
    this.noteEdits++;
    this.log.onChange();
  }

  get following(): boolean {
    return this.#stopFollowing !== undefined;
  }

  #follow(path: string): void {
    const catchUp = () => {
      this.log.recording.file?.refresh();
      return this.log.load().catch(() => {});
    };
    const watcher = watch(path, () => void catchUp()).on('error', () => {});
    const check = async () => {
      const replaced = this.log.recording.file?.isReplaced;
      if (replaced)
        this.problem = `${path} was written anew to mask a secret, or removed. Open it again to see the rest.`;
      const ended = replaced || !isLocked(path);
      await catchUp();
      if (!ended || !this.following) return;
      this.#stopFollowing?.();
      this.log.index.closeAll();
      this.log.onChange();
    };
    const timer = setInterval(() => void check().catch(() => this.#stopFollowing?.()), WRITER_CHECK_MS);
    this.#stopFollowing = () => {
      watcher.close();
      clearInterval(timer);
      this.#stopFollowing = undefined;
    };
  }

  /** Goes on in the same file if it is this app's to write, otherwise in a copy, and failing that in memory. */
  makeWritable(): Promise<void> {
    return (this.#writable ??= this.#takeOver().catch((error: unknown) => {
      this.#writable = undefined;
      throw error;
    }));
  }

  async #takeOver(): Promise<void> {
    await this.loaded;
    try {
      await this.#continueOnDisk();
    } catch (error) {
      this.#stopFollowing?.();
      await this.log.continueIn(this.log.recording.file?.path ?? '', { inMemory: true });
      this.#refusal = errorMessage(error);
    }
  }

  async #continueOnDisk(): Promise<void> {
    if (!this.edits.source) this.#unlock ??= lock(recordingPath(this.id));
    if (!this.#unlock) {
      const id = this.edits.source ? this.id : newSessionId();
      await copyInto(id, this.log.recording.file?.path ?? '');
      this.#unlock = lock(recordingPath(id));
      this.#formerId = this.id;
      this.id = id;
      this.onNewId();
      this.edit({ ...this.edits, name: sessionName(this.edits), source: undefined });
    }
    this.#stopFollowing?.();
    await this.log.continueIn(recordingPath(this.id));
  }

  #store(change: (stored: EditsFile) => EditsFile): void {
    try {
      // What the disk refused earlier goes along, once it has room again.
      if (!this.#refusal && !this.isTransient) updateEdits(this.id, this.#unstored ? () => this.edits : change);
      this.#unstored = undefined;
    } catch (error) {
      this.#unstored = errorMessage(error);
    }
    this.log.onChange();
  }

  edit(change: EditsFile): void {
    this.edits = { ...this.edits, ...change };
    this.#store(() => change);
  }

  setNote(row: number, note: string): void {
    const noted = ({ notes }: EditsFile) => ({
      notes: Object.fromEntries(Object.entries<string>({ ...notes, [row]: note }).filter(([, text]) => text)),
    });
    this.edits = { ...this.edits, ...noted(this.edits) };
    this.noteEdits++;
    this.#store(noted);
  }

  state(): SessionState {
    const { id, edits, following, log } = this;
    const unsaved = this.#refusal
      ? `This session is not being saved: use Save As to keep it. ${this.#refusal}`
      : this.#unstored;
    const problem = [...new Set([unsaved, this.problem])].filter(Boolean).join(' ') || undefined;
    const damagedLines = log.damagedLines(following);
    return {
      id,
      formerId: this.#formerId,
      name: sessionName(edits),
      source: edits.source?.path,
      following,
      damagedLines,
      problem,
    };
  }

  close(): void {
    this.#stopFollowing?.();
    if (this.#unstored) this.#store(() => ({}));
    const { recording, index } = this.log;
    recording.close();
    if (recording.file?.mode === 'create' && index.rows.count === 0 && !this.isTransient) clearAway(this.id);
    this.#unlock?.();
  }
}
