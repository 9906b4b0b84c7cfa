import { isModern, NEWEST_LEGACY_REVISION } from '#shared/wire/revisions';

type Templates = Record<string, object | undefined>;

const IN_BOTH_ERAS: Templates = {
  'tools/list': undefined,
  'tools/call': { name: '', arguments: {} },
  'resources/list': undefined,
  'resources/templates/list': undefined,
  'resources/read': { uri: '' },
  'prompts/list': undefined,
  'prompts/get': { name: '', arguments: {} },
  'completion/complete': { ref: { type: 'ref/prompt', name: '' }, argument: { name: '', value: '' } },
  'tasks/get': { taskId: '' },
  'notifications/cancelled': { requestId: 1 },
};

const MODERN: Templates = {
  'server/discover': undefined,
  'subscriptions/listen': { notifications: { toolsListChanged: true } },
};

const legacy = (protocolVersion: string): Templates => ({
  ping: undefined,
  initialize: { protocolVersion, capabilities: {}, clientInfo: { name: 'wirelens', version: '0' } },
  'notifications/initialized': undefined,
  'logging/setLevel': { level: 'debug' },
  'resources/subscribe': { uri: '' },
});

/** The `params` to start from, by method. */
export const templatesFor = (revision: string = NEWEST_LEGACY_REVISION): Templates => ({
  ...IN_BOTH_ERAS,
  ...(isModern(revision) ? MODERN : legacy(revision)),
});

export const templateBody = (method: string, params?: object): string =>
  JSON.stringify({ jsonrpc: '2.0', method, params });
