import type { ComponentType, ReactNode } from 'react';
import { create } from 'zustand';
import { PaneBoundary } from './Pane';

export interface DialogProps {
  onClose: () => void;
}

/** From the bottom up. A dialog may ask a question over itself. */
export const useDialogs = create<{ id: number; View: unknown; element: ReactNode }[]>(() => []);

let lastId = 0;

/** A dialog that is open already is given the new props. */
export function showDialog<Props extends DialogProps>(View: ComponentType<Props>, props: Omit<Props, 'onClose'>): void {
  const others = (id: number) => useDialogs.getState().filter((dialog) => dialog.id !== id);
  const id = useDialogs.getState().find((dialog) => dialog.View === View)?.id ?? ++lastId;
  const element = <View {...(props as Props)} onClose={() => useDialogs.setState(others(id), true)} />;
  useDialogs.setState([...others(id), { id, View, element }], true);
}

export const closeDialogs = (): void => useDialogs.setState([], true);

export const DialogHost = () =>
  useDialogs().map(({ id, element }) => (
    <PaneBoundary key={id} name="This dialog">
      {element}
    </PaneBoundary>
  ));
