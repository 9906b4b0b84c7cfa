import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { EngineStart } from '../../engine/service/worker-protocol';
import { EngineThread } from '../../launch/engine-thread';
import { onStopSignal } from '../../launch/signals';
import { namesTarget, port, withTargetOptions, type Declare, type TargetOptions } from '../target';

interface OpenOptions extends TargetOptions {
  browser?: boolean;
  port?: number;
  open: boolean;
}

async function startFrom(word: string | undefined, options: TargetOptions): Promise<EngineStart> {
  if (options.record !== undefined || options.resume !== undefined) {
    throw new Error(
      'The app records by itself, and resumes a file that it opens: "wirelens FILE". --record and --resume are for commands.',
    );
  }
  if (word !== undefined && (word.endsWith('.wirelens') || statSync(word, { throwIfNoEntry: false })?.isFile())) {
    // Refused here, a bad file gives its reason in the terminal.
    await (await import('../../engine/service/command-line')).expectRecording(word);
    return { file: resolve(word) };
  }
  if (word === undefined && !namesTarget(options)) return {};
  return { server: (await import('../server-from')).serverFrom(word, options) };
}

async function serveBrowser(start: EngineStart, options: OpenOptions) {
  const engine = new EngineThread(start);
  onStopSignal(() => void engine.quit().then(() => process.exit(0)));
  const { startWebHost } = await import('../../web/host');
  const url = await startWebHost(engine, options.port ?? 0).catch(async (error: unknown) => {
    await engine.quit();
    throw error;
  });
  console.log(url);
  if (!options.open) return;
  const { hasDisplay } = await import('../../launch/window');
  if (hasDisplay() || process.env.BROWSER || process.env.WSL_DISTRO_NAME) {
    await import('open')
      .then(({ default: open }) => open(url))
      .catch(() => console.error('wirelens: no browser could be started. Open the URL above.'));
  }
}

/** Resolves when the desktop window has closed, or once the browser host is listening. */
async function run(word: string | undefined, options: OpenOptions, { args }: Command): Promise<void> {
  if (args.length > 1) {
    throw new Error(
      `"${word}" is not a command. "wirelens --help" lists them. To open the app on a program, put it after "--".`,
    );
  }
  const start = await startFrom(word, options);
  const wantsBrowser = options.browser || options.port !== undefined || !options.open;
  if (!wantsBrowser) {
    try {
      process.exitCode = await (await import('../../launch/window')).runWindow(start);
      return;
    } catch (error) {
      console.error(`wirelens: using the browser, as the desktop window cannot start (${(error as Error).message}).`);
    }
  }
  await serveBrowser(start, options);
}

export const declare: Declare = (program) => {
  const own = program.options.length;
  withTargetOptions(program);
  // They would bury the list of commands.
  for (const option of program.options.slice(own)) option.hideHelp();
  program
    .addHelpText(
      'after',
      '\nA target is a URL, demo, --server NAME, --module FILE or -- COMMAND ARGS…\n"wirelens help call" lists the options that go with one.',
    )
    .argument('[target]', 'a server to connect to, or a .wirelens file to open')
    .option('--browser', 'serve the app to a browser, and print its URL')
    .option('--port <port>', 'the port for --browser', port)
    .option('--no-open', 'do not open the browser')
    .helpCommand(true)
    .allowExcessArguments()
    .action(run);
};
