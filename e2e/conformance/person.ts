import type { EngineApi, WorkspaceState } from '#shared/api/index';
import { initialValue } from '#shared/forms/initial';
import { objectText, quote } from '#shared/json/edit';
import { textAt } from '#shared/json/spans';
import type { ServerConfig } from '#shared/servers/config';
import type { ListKind } from '#shared/wire/lists';

/** Does what a person does in the window, through the calls that the window makes. */
export class Person {
  readonly #opened = new Set<string>();

  constructor(
    private readonly api: EngineApi,
    private readonly state: () => Pick<WorkspaceState, 'servers' | 'questions'>,
    private readonly serverId: string,
  ) {}

  /** Accepts each form as it is first shown, and opens each sign-in page once. */
  react(): void {
    const prompt = this.state().servers[0]?.auth?.prompt;
    if (prompt?.kind === 'browser' && !this.#opened.has(prompt.url)) {
      this.#opened.add(prompt.url);
      // The mock's page redirects to the callback at once.
      fetch(prompt.url).catch((error: unknown) => console.error('The sign-in page did not load.', error));
    }
    for (const { id, params } of this.state().questions) {
      const content = initialValue(textAt(params, 'requestedSchema') ?? '{}', { optionalDefaults: true });
      this.api.answer(id, { result: objectText({ action: quote('accept'), content }) });
    }
  }

  async connect(config: ServerConfig): Promise<void> {
    await this.api.connect(config);
    const status = this.state().servers[0]?.status;
    if (status?.state !== 'connected') throw new Error(`Not connected: ${JSON.stringify(status)}`);
  }

  /** The entries whose form can be sent. */
  offered(kind: ListKind): string[] {
    return this.api.entries(this.serverId, kind).flatMap(({ key, rejected }) => (rejected ? [] : [key]));
  }

  inputSchema(tool: string): string {
    return textAt(this.api.definition(this.serverId, 'tools', tool) ?? '{}', 'inputSchema') ?? '{}';
  }

  async fillIn(tool: string, values: string): Promise<void> {
    await this.api.validate(this.inputSchema(tool), values);
  }

  async send(method: string, params: Record<string, string>): Promise<void> {
    const request = { callId: crypto.randomUUID(), serverId: this.serverId, method, params: objectText(params) };
    const { outcome } = await this.api.call(request);
    if (outcome.type !== 'result') throw new Error(`${method} failed: ${JSON.stringify(outcome)}`);
  }

  callTool(name: string, values: string): Promise<void> {
    return this.send('tools/call', { name: quote(name), arguments: values });
  }
}
