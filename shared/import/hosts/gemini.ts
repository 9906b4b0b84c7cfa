import { tableAt } from '../document';
import type { ConfigHost } from '../host';

const OWN_SETTINGS = ['ui', 'general', 'security', 'selectedAuthType', 'contextFileName'];
const OWN_FIELDS = ['httpUrl', 'trust', 'includeTools', 'excludeTools'];

export const gemini: ConfigHost = {
  name: 'Gemini CLI',
  userFiles: ({ home }) => [`${home}/.gemini/settings.json`],
  projectFile: '.gemini/settings.json',
  fillsUnbraced: (root, path) =>
    /(?:\.gemini[/\\]|gemini)[^/\\]*$/i.test(path) ||
    OWN_SETTINGS.some((key) => root.has(key)) ||
    [...(tableAt(root, 'mcpServers') ?? root).values()].some((entry) =>
      OWN_FIELDS.some((key) => tableAt(entry)?.has(key)),
    ),
  dialect: {
    key: 'mcpServers',
    envPrefix: '',
    address: (url, transport) => ({ [transport === 'sse' ? 'url' : 'httpUrl']: url }),
  },
};
