import { create } from 'zustand';
import { resetWithSession } from '../sessions/lifetime';

export const useDiagram = create(() => ({ open: false }));
resetWithSession(useDiagram);

export const closeDiagram = (): void => useDiagram.setState({ open: false });
