import { Menu, type MenuItemConstructorOptions as Item } from 'electron';
import type { MenuCommand } from '#shared/api/host';

export function setMenu(commands: MenuCommand[], run: (id: string) => void): void {
  const mac = process.platform === 'darwin';
  const itemsOf = (menu: MenuCommand['menu']) =>
    commands
      .filter((command) => command.menu === menu)
      .map(({ id, title, shortcut }): Item => ({
        label: title,
        accelerator: shortcut?.replace('Mod', 'CommandOrControl').replace('Arrow', ''),
        // The page handles the keys, as it does in a browser. The menu only shows them.
        registerAccelerator: false,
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
