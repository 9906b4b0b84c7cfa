import { setTimeout } from 'node:timers/promises';
import type { Setting } from '#shared/servers/config';

const ALLOWED =
  process.platform === 'win32'
    ? 'APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE WINDIR'
    : 'HOME LANG LC_ALL LOGNAME PATH SHELL TERM TMPDIR TZ USER';

const SHELL_TIMEOUT_MS = 5000;
let shellPath: Promise<string | undefined> | undefined;

/** An app started from the macOS dock or a Linux launcher lacks the PATH that the person's shell sets. */
function loginShellPath(): Promise<string | undefined> | undefined {
  const fromTerminal = !['', 'dumb', 'linux'].includes(process.env.TERM ?? '');
  if (!process.versions.electron || process.platform === 'win32' || fromTerminal) return undefined;
  shellPath ??= import('shell-env')
    .then(({ shellEnv }) => shellEnv())
    .then(
      ({ PATH }) => PATH,
      () => undefined,
    );
  // A slow shell's answer still serves the next start.
  return Promise.race([shellPath, setTimeout(SHELL_TIMEOUT_MS, undefined, { ref: false })]);
}

export async function childEnvironment(added: readonly Setting[], inheritAll = false): Promise<Record<string, string>> {
  // Windows ignores the case of names, but a copy of the environment does not.
  const canonical = (name: string) => (process.platform === 'win32' ? name.toUpperCase() : name);
  const allowed = new Set(ALLOWED.split(' '));
  const environment: Record<string, string> = {};
  for (const [name, value] of Object.entries(process.env)) {
    if (value !== undefined && (inheritAll || allowed.has(canonical(name)))) environment[canonical(name)] = value;
  }
  delete environment.ELECTRON_RUN_AS_NODE;
  const path = await loginShellPath();
  if (path) environment.PATH = path;
  for (const { name, value } of added) if (name) environment[canonical(name)] = value;
  return environment;
}
