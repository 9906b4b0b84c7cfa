import { Tabs as Base } from '@base-ui/react/tabs';
import type { ReactNode } from 'react';
import styles from './Tabs.module.css';

interface TabsProps<Id extends string> {
  label: string;
  tabs: readonly { id: Id; label: ReactNode }[];
  value: Id;
  onChange: (id: Id) => void;
}

/** The strip alone. The caller draws the chosen view. */
export function Tabs<Id extends string>({ label, tabs, value, onChange }: TabsProps<Id>) {
  return (
    <Base.Root
      value={value}
      onValueChange={onChange}
      render={<Base.List activateOnFocus />}
      aria-label={label}
      className={styles.tabs}
    >
      {tabs.map((tab) => (
        <Base.Tab key={tab.id} value={tab.id}>
          {tab.label}
        </Base.Tab>
      ))}
    </Base.Root>
  );
}
