import { create } from 'zustand';

export const usePalette = create<{ open?: 'palette' | 'shortcuts' }>(() => ({}));

export const closePalette = (): void => usePalette.setState({ open: undefined });
