import { create } from 'zustand';
import { engine } from '../../state/engine';
import { toastError } from '../../ui';

export const useFindingsPanel = create(() => ({ open: false }));

export const togglePanel = (): void => useFindingsPanel.setState(({ open }) => ({ open: !open }));

export const muteRule = (serverId: string, rule: string, muted: boolean): void =>
  void engine.muteRule(serverId, rule, muted).catch(toastError);
