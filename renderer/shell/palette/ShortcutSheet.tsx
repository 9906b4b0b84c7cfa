import { Fragment } from 'react';
import { callCommands } from '../../features/calls/saved/commands';
import { allCommands } from '../../state/feature';
import { Dialog, shortcutLabel, type DialogProps } from '../../ui';
import styles from './palette.module.css';

type Line = [title: string, shortcut: string];

const linesOf = (menu: string) =>
  allCommands().flatMap((command): Line[] => {
    if (command.menu !== menu || !command.shortcut) return [];
    if (command === callCommands[0]) return [['Run a Saved Call', `${command.shortcut}…${callCommands.length}`]];
    return callCommands.includes(command) ? [] : [[command.title.replace(/…$/, ''), command.shortcut]];
  });

const IN_THE_LOG: Line[] = [
  ['Move', '↑ ↓'],
  ['Extend the Selection', 'Shift+↑ ↓'],
  ['Select All', 'Mod+A'],
  ['Copy', 'Mod+C'],
  ['Open the Row’s Menu', 'Shift+F10'],
];

export default function ShortcutSheet({ onClose }: DialogProps) {
  const menus = [...new Set(allCommands().map(({ menu }) => menu))];
  const groups = [...menus.map((name) => ({ name, lines: linesOf(name) })), { name: 'In the log', lines: IN_THE_LOG }];
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <div role="group" aria-label="Shortcuts" tabIndex={0} className={styles.sheet}>
        {groups.map(({ name, lines }) => (
          <div key={name}>
            <h3>{name}</h3>
            <dl>
              {lines.map(([title, shortcut]) => (
                <Fragment key={shortcut}>
                  <dt>{title}</dt>
                  <dd>
                    <kbd className={styles.key}>{shortcutLabel(shortcut)}</kbd>
                  </dd>
                </Fragment>
              ))}
            </dl>
          </div>
        ))}
      </div>
    </Dialog>
  );
}
