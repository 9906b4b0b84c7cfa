import { ChevronRight, type LucideIcon } from 'lucide-react';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { ContextMenu, Menu, type MenuItem } from '../../ui';
import { preferences } from '../preferences';
import styles from './views.module.css';

interface SectionProps {
  title: string;
  count?: number;
  actions?: ReactNode;
  /** With it the section starts folded, and whether it is open is remembered under this name. */
  preference?: string;
  /** Hidden in presentation mode. */
  chrome?: true;
  children: ReactNode;
}

/** A list of the sidebar or the first screen. */
export function Section({ title, count, actions, preference, chrome, children }: SectionProps) {
  const [open, setOpen] = useState(!preference || preferences.getItem(preference) === 'open');
  function toggle() {
    setOpen(!open);
    if (preference) preferences.setItem(preference, open ? 'folded' : 'open');
  }
  return (
    <section aria-label={title} data-chrome={chrome} className={styles.section}>
      <div className={styles.heading}>
        <h2>
          <button type="button" aria-expanded={open} onClick={toggle}>
            <ChevronRight /> {title} <span>{count}</span>
          </button>
        </h2>
        {actions}
      </div>
      {open && <ul className={styles.items}>{children}</ul>}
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
    <ContextMenu role="listitem" label={menuLabel} items={() => menu} className={styles.item}>
      <button type="button" {...button}>
        <Icon />
        <span>{name}</span> {children}
      </button>
      <Menu label={menuLabel} items={menu} />
    </ContextMenu>
  );
}
