import type { ConfigHost, Folders } from './host';
import { claudeCode } from './hosts/claude-code';
import { claudeDesktop } from './hosts/claude-desktop';
import { codex } from './hosts/codex';
import { gemini } from './hosts/gemini';
import { vscode } from './hosts/vscode';
import { zed } from './hosts/zed';

/** A host whose file is plain `mcpServers` needs only its entry here. */
export const HOSTS: ConfigHost[] = [
  claudeDesktop,
  claudeCode,
  vscode,
  {
    name: 'Cursor',
    userFiles: ({ home }) => [`${home}/.cursor/mcp.json`],
    projectFile: '.cursor/mcp.json',
    dialect: { key: 'mcpServers', envPrefix: 'env:', hasFolders: true, address: (url) => ({ url }) },
  },
  {
    name: 'Windsurf',
    userFiles: ({ home }) => [`${home}/.codeium/windsurf/mcp_config.json`],
    dialect: { key: 'mcpServers', envPrefix: 'env:', address: (serverUrl) => ({ serverUrl }) },
  },
  zed,
  codex,
  gemini,
];

export function usualFolders(platform: string, home: string, env: Folders['env']): Folders {
  const config = (platform === 'linux' && env.XDG_CONFIG_HOME) || `${home}/.config`;
  const settings: Partial<Record<string, string>> = {
    darwin: `${home}/Library/Application Support`,
    win32: env.APPDATA || `${home}/AppData/Roaming`,
  };
  return { home, config, settings: settings[platform] ?? config, platform, env };
}
