import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { chromium, type BrowserContext, type Page } from '@playwright/test';
import { READY_LINE } from '../../electron/launch/handover';
import { CLI, startListener, startNode, type Env, type NodeProcess } from './processes';

export interface Launch {
  /** What follows `wirelens`, such as `['--server', 'demo']`. */
  args?: string[];
  env?: Env;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Wirelens as a person starts it: the built command line, with a data folder of its own. */
export class App {
  /** Uncaught errors and breaches of the content security policy. The test fails unless it ends empty. */
  readonly problems: string[] = [];
  process!: NodeProcess;
  page!: Page;

  constructor(
    readonly host: 'browser' | 'desktop',
    readonly home: string,
    private readonly context: BrowserContext,
  ) {}

  async open({ args = [], env }: Launch = {}): Promise<Page> {
    const environment = { WIRELENS_HOME: this.home, WIRELENS_SECRETS: 'file', ...env };
    await (this.host === 'browser' ? this.openTab(args, environment) : this.openWindow(args, environment));
    return this.page;
  }

  /** Quits in good order, and resolves to the exit code. */
  quit = async () => this.process?.stop();

  /** Ends the app as a crash would. */
  async kill() {
    if (this.host === 'desktop') {
      const session = await this.page.context().browser()?.newBrowserCDPSession();
      const { processInfo = [] } = (await session?.send('SystemInfo.getProcessInfo')) ?? {};
      for (const { type, id } of processInfo) if (type === 'browser') process.kill(id, 'SIGKILL');
    }
    await this.process.stop('SIGKILL');
  }

  /** Quits if the app is still running, and opens it again on the same data folder, in a new page. */
  async restart(launch?: Launch): Promise<Page> {
    if (this.host === 'browser') await this.page.close();
    await this.quit();
    return this.open(launch);
  }

  private async openTab(args: string[], env: Env) {
    const [host, page] = await Promise.all([
      startListener([CLI, '--browser', '--no-open', ...args], env),
      this.context.newPage(),
    ]);
    this.process = host;
    this.watch(page);
    await page.goto(host.url);
  }

  private async openWindow(args: string[], env: Env) {
    const port = await freePort();
    this.process = startNode([CLI, ...args], { ...env, WIRELENS_ELECTRON_FLAGS: `--remote-debugging-port=${port}` });
    const said = await this.process.waitFor('stderr', new RegExp(`${READY_LINE}|wirelens: .*`));
    if (said !== READY_LINE) throw new Error(said);
    const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
    const [page] = browser.contexts().flatMap((context) => context.pages());
    if (!page) throw new Error('The desktop app has no window.');
    this.watch(page);
  }

  private watch(page: Page) {
    this.page = page;
    page.on('pageerror', (error) => this.problems.push(error.stack ?? error.message));
    page.on('console', (message) => {
      if (/Content.Security.Policy/i.test(message.text())) this.problems.push(message.text());
    });
  }
}
