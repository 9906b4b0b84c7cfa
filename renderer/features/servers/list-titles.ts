import type { ListKind } from '#shared/wire/lists';

export const LIST_TITLES: Record<ListKind, string> = {
  tools: 'Tools',
  resources: 'Resources',
  templates: 'Templates',
  prompts: 'Prompts',
};
