import type { ConfigHost } from '../host';

/** Windows gives an app that was installed from an MSIX package its own copy of `%APPDATA%`. */
const PACKAGED_SETTINGS = 'Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming';

export const claudeDesktop: ConfigHost = {
  name: 'Claude Desktop',
  userFiles({ platform, home, settings, env }) {
    const packaged = `${env.LOCALAPPDATA || `${home}/AppData/Local`}/${PACKAGED_SETTINGS}`;
    const folders = platform === 'win32' ? [packaged, settings] : [settings];
    return folders.map((folder) => `${folder}/Claude/claude_desktop_config.json`);
  },
};
