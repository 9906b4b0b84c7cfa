/** The four things that a server lists: the method, the result's member, an entry's identity, and the capability. */
export const LISTS = {
  tools: { method: 'tools/list', member: 'tools', key: 'name', capability: 'tools' },
  resources: { method: 'resources/list', member: 'resources', key: 'uri', capability: 'resources' },
  templates: {
    method: 'resources/templates/list',
    member: 'resourceTemplates',
    key: 'uriTemplate',
    capability: 'resources',
  },
  prompts: { method: 'prompts/list', member: 'prompts', key: 'name', capability: 'prompts' },
} as const;

export type ListKind = keyof typeof LISTS;

export const LIST_KINDS = Object.keys(LISTS) as ListKind[];

export const listKindOf = (method: string): ListKind | undefined =>
  LIST_KINDS.find((kind) => LISTS[kind].method === method);
