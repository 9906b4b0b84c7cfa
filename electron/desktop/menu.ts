import { Menu, type BrowserWindow, type ContextMenuParams, type MenuItemConstructorOptions as Item } from 'electron';
import type { MenuCommand } from '#shared/api/host';

/**
 * The page handles the keys, as it does in a browser, and the menu only shows them. macOS has no such mode: it gives
 * the menu each key that the page did not prevent, so a plain key would run its command while the person types.
 */
function shownKeys(shortcut: string | undefined): Item {
  if (!shortcut || (process.platform === 'darwin' && !shortcut.startsWith('Mod+'))) return {};
  return { accelerator: shortcut.replace('Mod', 'CommandOrControl').replace('Arrow', ''), registerAccelerator: false };
}

export function setMenu(commands: MenuCommand[], run: (id: string) => void): void {
  const mac = process.platform === 'darwin';
  const itemsOf = (menu: MenuCommand['menu']) =>
    commands
      .filter((command) => command.menu === menu)
      .map(({ id, title, shortcut }): Item => ({
        label: title,
        ...shownKeys(shortcut),
        click: () => run(id),
      }));
  const roles = (...names: Item['role'][]): Item[] => [{ type: 'separator' }, ...names.map((role) => ({ role }))];

  const menus: Item[] = [
    { label: 'File', submenu: [...itemsOf('File'), ...roles(mac ? 'close' : 'quit')] },
    { role: 'editMenu' },
    { label: 'Server', submenu: itemsOf('Server') },
    { label: 'View', submenu: [...itemsOf('View'), ...roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen')] },
    { role: 'windowMenu' },
    { role: 'help', submenu: [...itemsOf('Help'), ...roles('toggleDevTools')] },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(mac ? [{ role: 'appMenu' }, ...menus] : menus));
}

/** Unlike a browser, Electron has no menu of its own for a right-click on text. */
export function showEditMenu(window: BrowserWindow, { isEditable, selectionText }: ContextMenuParams): void {
  if (!isEditable && !selectionText) return;
  const roles: Item['role'][] = isEditable ? ['cut', 'copy', 'paste', 'selectAll'] : ['copy'];
  Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
}
