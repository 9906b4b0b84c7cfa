export interface SessionState {
  /** Another id means another log, in which row numbers, selection and drafts of the old one mean nothing. */
  id: string;
  /** The id that this same log had before it went on in a copy. */
  formerId?: string;
  name: string;
  /** The file outside the data folder that is being browsed. Connecting continues in a copy. */
  source?: string;
  /** Another process is writing the recording, and the log follows it. */
  following: boolean;
  /** Lines that could not be read, such as one that a crash cut short. */
  damagedLines: number;
  /** Why a file could not be opened at launch, or the person's edits cannot be saved. */
  problem?: string;
}

export interface SessionSummary {
  id: string;
  name: string;
  /** Milliseconds since 1970. */
  modified: number;
  bytes: number;
  servers: string[];
  source?: string;
  /** Another process is writing it. */
  live: boolean;
}

export interface SessionsApi {
  /** Newest first, with the open one among them once it has traffic. */
  sessions(): SessionSummary[];
  /** These three move this window. Unless another shows the session that it leaves, that one's servers are disconnected. */
  newSession(): Promise<void>;
  openSession(id: string): Promise<void>;
  /** `temporary` says that the path, from the browser host's `pathOf`, will not last, so the file is copied. */
  openFile(path: string, temporary: boolean): Promise<void>;
  renameSession(id: string, name: string): void;
  /** Deletes the recording for good. A file outside the data folder is only taken off the list. */
  deleteSession(id: string): Promise<void>;
  /** Writes the open session as one file, to a path from `Host.saveFile`. */
  saveSessionAs(path: string): Promise<void>;
  /** An empty note removes it. */
  setNote(rowId: number, note: string): Promise<void>;
  /** The window's selection and drafts, as JSON text. It may come from someone else's file, so its shape is unknown. */
  loadWindowState(): Promise<string | undefined>;
  /** On disk, secrets in it are masked. It is ignored unless `sessionId` is the open session's. */
  saveWindowState(sessionId: string, windowState: string): void;
  /** For what outlasts a session, such as the theme. The page is served with the stored ones. */
  storePreference(name: string, value: string): void;
}
