import { Ellipsis, type LucideIcon } from 'lucide-react';
import { useState, type ComponentProps, type MouseEvent } from 'react';
import { IconButton } from './Button';
import { deferred } from './deferred';
import type { MenuItem, OpenMenu } from './MenuPopup';

export type { MenuItem };

const MenuPopup = deferred(() => import('./MenuPopup'));

function usePopup() {
  const [menu, open] = useState<OpenMenu>();
  const popup = menu && <MenuPopup {...menu} onClose={() => open(undefined)} />;
  return { popup, open };
}

/** An icon button that opens a menu. */
export function Menu({
  label,
  icon = Ellipsis,
  items,
  tabIndex,
}: {
  label: string;
  icon?: LucideIcon;
  items: MenuItem[];
  tabIndex?: number;
}) {
  const { popup, open } = usePopup();
  return (
    <>
      <IconButton
        icon={icon}
        label={label}
        tabIndex={tabIndex}
        aria-haspopup="menu"
        aria-expanded={Boolean(popup)}
        onClick={(event) => {
          event.stopPropagation();
          open({ label, items, anchor: event.currentTarget.getBoundingClientRect() });
        }}
      />
      {popup}
    </>
  );
}

interface ContextMenuProps extends ComponentProps<'div'> {
  label?: string;
  /** Asked at each right-click or press of the menu key. With no items, no menu opens. */
  items: (event: MouseEvent) => MenuItem[];
}

/** A `div` with a context menu. */
export function ContextMenu({ label = 'Actions', items, ...rest }: ContextMenuProps) {
  const { popup, open } = usePopup();
  function onContextMenu(event: MouseEvent) {
    const offered = items(event);
    if (offered.length === 0) return;
    event.preventDefault();
    open({ label, items: offered, anchor: new DOMRect(event.clientX, event.clientY) });
  }
  return (
    <>
      <div onContextMenu={onContextMenu} {...rest} />
      {popup}
    </>
  );
}
