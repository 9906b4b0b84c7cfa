import { Menu } from '@base-ui/react/menu';
import type { LucideIcon } from 'lucide-react';
import { useMemo, useState, type KeyboardEvent, type SyntheticEvent } from 'react';
import { shortcutLabel } from './shortcuts';
import { useOverlay } from './overlays';
import styles from './overlays.module.css';
import { toastError } from './toast';

export type MenuItem =
  | 'separator'
  | { label: string; icon?: LucideIcon; shortcut?: string; disabled?: boolean; danger?: boolean; run: () => unknown };

export interface OpenMenu {
  label: string;
  items: MenuItem[];
  anchor: DOMRect;
}

/** React passes a portal's events to its owner, which would take them for its own. */
const keepInside = (event: SyntheticEvent) => event.stopPropagation();

interface MenuPopupProps extends OpenMenu {
  onClose: () => void;
  /** For a menu bar, which moves to the next menu on the left and right arrows. */
  onKeyDown?: (event: KeyboardEvent) => void;
}

export default function MenuPopup({ label, items, anchor, onClose, onKeyDown }: MenuPopupProps) {
  useOverlay('menu');
  const [opener] = useState(document.activeElement);
  const place = useMemo(() => ({ getBoundingClientRect: () => anchor }), [anchor]);
  function close() {
    if (opener instanceof HTMLElement) opener.focus();
    onClose();
  }
  return (
    <Menu.Root
      open
      onOpenChange={(_open, { reason }) => reason !== 'trigger-hover' && reason !== 'sibling-open' && close()}
    >
      <Menu.Portal role="region" aria-label="Menu">
        <Menu.Positioner
          anchor={place}
          align="start"
          sideOffset={2}
          className={styles.positioner}
          onClick={keepInside}
          onKeyDown={keepInside}
        >
          <Menu.Popup aria-label={label} className={styles.menu} finalFocus={false} onKeyDown={onKeyDown}>
            {items.map((item, index) =>
              item === 'separator' ? (
                <Menu.Separator key={index} className={styles.separator} />
              ) : (
                <Menu.Item
                  key={index}
                  className={styles.item}
                  disabled={item.disabled}
                  data-danger={item.danger}
                  onClick={() => void Promise.resolve().then(item.run).catch(toastError)}
                >
                  {item.icon && <item.icon />}
                  {item.label}
                  {item.shortcut && <kbd aria-hidden>{shortcutLabel(item.shortcut)}</kbd>}
                </Menu.Item>
              ),
            )}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
