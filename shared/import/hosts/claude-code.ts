import { tableAt } from '../document';
import { groupAt, type ConfigHost } from '../host';

export const claudeCode: ConfigHost = {
  name: 'Claude Code',
  userFiles: ({ home, env }) => [`${env.CLAUDE_CONFIG_DIR || home}/.claude.json`],
  projectFile: '.mcp.json',
  groups: (root) =>
    [...(tableAt(root, 'projects')?.keys() ?? [])].flatMap((project) =>
      groupAt(root, ['projects', project, 'mcpServers'], { project }),
    ),
  dialect: { key: 'mcpServers', envPrefix: '', hasDefaults: true, address: (url, type) => ({ type, url }) },
};
