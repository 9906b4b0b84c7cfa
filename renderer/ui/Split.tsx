import { use, useImperativeHandle, type ReactNode, type Ref } from 'react';
import { Group, Panel, Separator, useDefaultLayout, usePanelRef } from 'react-resizable-panels';
import styles from './layout.module.css';
import { SplitSizes } from './split-sizes';

export interface SplitHandle {
  /** Collapses the first side, or brings it back. */
  toggle(): void;
  expand(): void;
}

interface SplitProps {
  /** The name under which the sizes are remembered. */
  id: string;
  /** The accessible name of the divider. */
  label?: string;
  direction?: 'horizontal' | 'vertical';
  /** Of the first side, with a unit: `40%`, `16rem`. */
  defaultSize?: string;
  /** Dragged below this, a side collapses if it may. */
  minSize?: string;
  collapsible?: 'first' | 'second';
  children: [ReactNode, ReactNode];
  ref?: Ref<SplitHandle>;
}

export function Split({
  id,
  label = 'Resize',
  direction = 'horizontal',
  defaultSize = '50%',
  minSize = '10rem',
  collapsible,
  children: [first, second],
  ref,
}: SplitProps) {
  const remembered = useDefaultLayout({ id, storage: use(SplitSizes) });
  const firstPanel = usePanelRef();
  useImperativeHandle(ref, () => ({
    expand: () => firstPanel.current?.expand(),
    toggle: () => (firstPanel.current?.isCollapsed() ? firstPanel.current.expand() : firstPanel.current?.collapse()),
  }));
  return (
    <Group
      orientation={direction}
      className={styles.split}
      defaultLayout={remembered.defaultLayout}
      onLayoutChanged={remembered.onLayoutChanged}
    >
      <Panel
        id={`${id}-first`}
        className={styles.side}
        panelRef={firstPanel}
        defaultSize={defaultSize}
        groupResizeBehavior={defaultSize.endsWith('%') ? 'preserve-relative-size' : 'preserve-pixel-size'}
        minSize={minSize}
        collapsible={collapsible === 'first'}
      >
        {first}
      </Panel>
      <Separator className={styles.divider} aria-label={label} />
      <Panel id={`${id}-second`} className={styles.side} minSize={minSize} collapsible={collapsible === 'second'}>
        {second}
      </Panel>
    </Group>
  );
}
