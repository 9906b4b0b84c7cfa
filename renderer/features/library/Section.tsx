import { ChevronRight, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { setCollapsed, useDesk } from '../../state/desk/store';
import { ContextMenu, Menu, type MenuItem } from '../../ui';
import styles from './library.module.css';

export function Section({
  title,
  count,
  actions,
  chrome,
  children,
}: {
  title: string;
  count: number;
  actions?: ReactNode;
  /** Hidden in presentation mode. */
  chrome?: true;
  children: ReactNode;
}) {
  const open = useDesk(({ collapsed }) => !collapsed.includes(title));
  return (
    <section aria-label={title} data-chrome={chrome} className={styles.section}>
      <div className={styles.heading}>
        <h2>
          <button type="button" aria-expanded={open} onClick={() => setCollapsed(title, open)}>
            <ChevronRight /> {title} <span>{count}</span>
          </button>
        </h2>
        {actions}
      </div>
      {open && <div className={styles.items}>{children}</div>}
    </section>
  );
}

interface ItemProps extends ComponentProps<'button'> {
  icon: LucideIcon;
  name: string;
  menuLabel: string;
  menu: MenuItem[];
}

export function Item({ icon: Icon, name, menuLabel, menu, children, ...button }: ItemProps) {
  return (
    <ContextMenu label={menuLabel} items={() => menu} className={styles.item}>
      <button type="button" {...button}>
        <Icon />
        <span>{name}</span>
        {children}
      </button>
      <Menu label={menuLabel} items={menu} />
    </ContextMenu>
  );
}
