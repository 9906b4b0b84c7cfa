import { Search } from 'lucide-react';
import { useRef, useState, type KeyboardEvent } from 'react';
import { flushSync } from 'react-dom';
import { runCommand, type Command } from '../state/command';
import { allCommands } from '../state/feature';
import { paletteCommand } from './palette/commands';
import { Button, deferred } from '../ui';
import type { MenuItem, OpenMenu } from '../ui/MenuPopup';
import styles from './app.module.css';
import logo from './logo.svg';

const MenuPopup = deferred(() => import('../ui/MenuPopup'));

const featureOf = (id = '') => id.split('.')[0];

/** The digit keys run saved calls, and most have none. */
const isEmptySlot = ({ shortcut = '', enabled }: Command) => /\+\d$/.test(shortcut) && enabled?.() === false;

/** A line parts the commands of one feature from those of the next. */
const itemsOf = (name: string): MenuItem[] =>
  allCommands()
    .filter((command) => command.menu === name && !isEmptySlot(command))
    .flatMap((command, position, listed): MenuItem[] => {
      const { id, title, shortcut, enabled } = command;
      const item = { label: title, shortcut, disabled: enabled?.() === false, run: () => runCommand(command) };
      return position > 0 && featureOf(listed[position - 1]?.id) !== featureOf(id) ? ['separator', item] : [item];
    });

/** The command table, for a browser tab, which has no native menu. */
export function MenuBar() {
  const [menu, open] = useState<OpenMenu>();
  const labels = [...new Set(allCommands().map((command) => command.menu))];
  const buttons = useRef<(HTMLButtonElement | null)[]>([]);

  function onKeyDown(event: KeyboardEvent, at: number) {
    const sideways = { ArrowLeft: at - 1, ArrowRight: (at + 1) % labels.length };
    // In an open menu, the other keys move among its items.
    const moves: Record<string, number> = menu ? sideways : { ...sideways, Home: 0, End: -1, ArrowDown: at };
    const to = moves[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    flushSync(() => open(undefined));
    const button = buttons.current.at(to);
    button?.focus();
    if (menu || event.key === 'ArrowDown') button?.click();
  }

  return (
    <nav aria-label="Commands" data-chrome className={styles.menuBar}>
      <img src={logo} alt="" />
      {labels.map((label, at) => (
        <Button
          key={label}
          ref={(button) => void (buttons.current[at] = button)}
          variant="ghost"
          size="small"
          aria-haspopup="menu"
          aria-expanded={menu?.label === label}
          onKeyDown={(event) => onKeyDown(event, at)}
          onClick={({ currentTarget }) =>
            open({ label, items: itemsOf(label), anchor: currentTarget.getBoundingClientRect() })
          }
        >
          {label}
        </Button>
      ))}
      <Button
        variant="ghost"
        size="small"
        icon={Search}
        shortcut={paletteCommand.shortcut}
        className={styles.find}
        onClick={paletteCommand.run}
      >
        Go to anything
      </Button>
      {menu && (
        <MenuPopup
          {...menu}
          onClose={() => open(undefined)}
          onKeyDown={(event) =>
            onKeyDown(
              event,
              labels.findIndex((label) => label === menu.label),
            )
          }
        />
      )}
    </nav>
  );
}
