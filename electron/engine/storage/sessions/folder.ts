// The sessions in the data folder. Each is a recording and a small file of edits beside it, or that file alone for a
// recording that lies elsewhere.
import { rmSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import * as z from 'zod/mini';
import type { SessionSummary } from '#shared/api/sessions';
import { tryParse } from '#shared/json/value';
import { encodeFileHeader } from '../../recording/codec';
import { fingerprintSchema } from '../../recording/masking/fingerprint';
import type { Vault } from '../../recording/masking/vault';
import { sessionEditsSchema, upgradeEdits } from '../../recording/records';
import { tried } from '../../system/failure';
import { dataFolder, dataSubfolder, namesIn, readIfPresent, removeQuietly, writeAtomically } from '../../system/files';
import { isLocked } from './lock';

const EDITS_VERSION = 1;
const HEADER_BYTES = encodeFileHeader(new Date(0)).length + 1;

const editsFileSchema = z.extend(sessionEditsSchema, {
  version: z.literal(EDITS_VERSION),
  /** A recording outside the data folder, known by its path and its first line. */
  source: z.optional(z.object({ path: z.string(), header: z.string() })),
  /** Of the secrets that the recording shows, because they were not known yet. */
  fingerprints: z.optional(z.array(fingerprintSchema)),
  /** By name, the values behind those of its masks that the person has marked as no secret. */
  unmasked: z.optional(z.record(z.string(), z.string())),
});

export type EditsFile = Omit<z.output<typeof editsFileSchema>, 'version'>;

function pathOf(id: string, extension: string): string {
  if (!/^[\w-]+$/.test(id)) throw new Error('That is not the id of a session.');
  return join(dataFolder(), 'sessions', `${id}.${extension}`);
}

export const recordingPath = (id: string): string => pathOf(id, 'wirelens');

/** The same, for a recording that is about to be made. */
export function newRecordingPath(id: string): string {
  dataSubfolder('sessions');
  return recordingPath(id);
}

/** The id of the session whose recording lies at `path`, if that is in the data folder. */
export const sessionIdAt = (path: string): string | undefined =>
  dirname(resolve(path)) === join(dataFolder(), 'sessions') ? basename(path, '.wirelens') : undefined;

export const newSessionId = (): string =>
  `${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}-${crypto.randomUUID().slice(0, 8)}`;

/** Throws for a file that this release cannot read, so that it is never written over. */
export function readEdits(id: string): EditsFile {
  const text = readIfPresent(pathOf(id, 'json'));
  const edits = text === undefined ? {} : editsFileSchema.safeParse(upgradeEdits(tryParse(text))).data;
  if (!edits)
    throw new Error(
      `${pathOf(id, 'json')} is damaged or from a newer Wirelens, so the session's notes and drafts are left as they are.`,
    );
  return edits;
}

export const readEditsLeniently = (id: string): EditsFile => tried(() => readEdits(id)) ?? {};

export function learnFromEdits({ table }: Vault, { fingerprints = [], unmasked = {} }: EditsFile): void {
  table.remember(fingerprints);
  for (const [name, value] of Object.entries(unmasked)) table.add(name, value, { configured: true });
}

/** Changes only what `change` returns, so that two windows on one session keep each other's edits. */
export function updateEdits(id: string, change: (stored: EditsFile) => EditsFile): void {
  const stored = readEdits(id);
  dataSubfolder('sessions');
  writeAtomically(pathOf(id, 'json'), JSON.stringify({ ...stored, ...change(stored), version: EDITS_VERSION }));
}

const filesOf = (id: string): string[] => [pathOf(id, 'wirelens'), pathOf(id, 'json')];

export function removeSession(id: string): void {
  for (const path of filesOf(id)) rmSync(path, { force: true });
}

/** Removes a session that has no traffic, if the folder lets it. */
export const clearAway = (id: string): void => filesOf(id).forEach(removeQuietly);

export function storedSessions(): { id: string; edits: EditsFile }[] {
  const ids = namesIn(join(dataFolder(), 'sessions')).flatMap(
    (file) => /^([\w-]+)\.(?:wirelens|json)$/.exec(file)?.[1] ?? [],
  );
  return Array.from(new Set(ids), (id) => ({ id, edits: readEditsLeniently(id) }));
}

export const sessionName = ({ name, source, servers = [] }: EditsFile): string =>
  name ||
  (source ? basename(source.path, '.wirelens') : [...new Set(servers.map((server) => server.name))].join(', ')) ||
  'New session';

/** Newest first. Clears away the sessions with no traffic that a killed app left behind. */
export function listSessions(openIds: string[] = []): SessionSummary[] {
  const summaries = storedSessions().flatMap(({ id, edits }): SessionSummary[] => {
    const source = edits.source?.path;
    const path = source ?? recordingPath(id);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return [];
    const live = isLocked(path);
    if (!edits.source && stats.size <= HEADER_BYTES) {
      if (!live && !openIds.includes(id)) clearAway(id);
      return [];
    }
    const servers = (edits.servers ?? []).map(({ name }) => name);
    return [{ id, name: sessionName(edits), modified: stats.mtimeMs, bytes: stats.size, servers, source, live }];
  });
  return summaries.sort((a, b) => b.modified - a.modified);
}
