import { create } from 'zustand';
import { errorMessage } from '#shared/format';
import type { Row } from '#shared/log/rows';
import { replacingDraft, select, useDesk, type Selection } from '../../state/desk/store';
import { engine, useLink, useWorkspace } from '../../state/engine';
import type { Run } from '../entry/runs';
import { resetWithSession } from '../sessions/lifetime';
import { readDraft, compositionOf, draftOf, indented, withoutGenerated, type Draft } from './draft';

/** Names both the draft and the call, since a server's composer has one of each. */
export const composerId = (serverId: string): string => `${serverId}/composer`;

export const isComposer = (selection: Selection): boolean => 'composer' in selection;

export function openComposer(serverId: string): void {
  const selection = { serverId, composer: true };
  select(selection);
}

export function useDraft(serverId: string): Draft | undefined {
  const saved = useDesk(({ drafts }) => drafts[composerId(serverId)]?.values);
  return readDraft(saved);
}

export const saveDraft = (serverId: string, draft: Draft): void =>
  useDesk.setState(({ drafts }) => ({
    drafts: { ...drafts, [composerId(serverId)]: { values: JSON.stringify(draft) } },
  }));

const replace = (serverId: string, draft: Draft) =>
  replacingDraft(composerId(serverId), () => saveDraft(serverId, draft));

export async function regenerate(serverId: string, body: string): Promise<void> {
  replace(serverId, indented(draftOf(await engine.compose(serverId, withoutGenerated(body)))));
}

const useRuns = create<Record<string, Run | undefined>>(() => ({}));
resetWithSession(useRuns);

export async function send(serverId: string, draft: Draft): Promise<void> {
  const setRun = (run?: Run) => useRuns.setState({ [serverId]: run });
  setRun({ running: true });
  try {
    setRun({ running: false, result: await engine.sendRaw(composerId(serverId), serverId, compositionOf(draft)) });
  } catch (error) {
    // With the link lost the message may well have gone out.
    setRun(useLink.getState().lost ? undefined : { running: false, refusal: errorMessage(error) });
  }
}

export function useComposerRun(serverId: string): Run {
  const own = useRuns((runs) => runs[serverId]);
  const active = useWorkspace(({ operations }) => operations.find(({ id }) => id === composerId(serverId)));
  return { ...(own ?? { running: active !== undefined }), active };
}

export const canResend = ({ direction, serverId }: Row): boolean =>
  direction === 'out' && useWorkspace.getState().servers.some(({ config }) => config.id === serverId);

export async function editAndResend({ id, serverId }: Row): Promise<void> {
  replace(serverId, draftOf(await engine.recompose(id)));
  openComposer(serverId);
}
