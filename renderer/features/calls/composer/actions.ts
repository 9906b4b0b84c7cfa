import type { Row } from '#shared/log/rows';
import { trackRun } from '../../../state/entries/runs';
import { openTab } from '../../../state/tabs';
import { replacingDraft, useWindowState } from '../../../state/window-state';
import { engine, useWorkspace } from '../../../state/engine';
import { readDraft, compositionOf, draftOf, indented, withoutGenerated, type Draft } from './draft';

/** Names both the draft and the call, since a server's composer has one of each. */
export const composerId = (serverId: string): string => `${serverId}/composer`;

export const openComposer = (serverId: string): void => openTab({ kind: 'composer', serverId });

export function useDraft(serverId: string): Draft | undefined {
  const saved = useWindowState(({ drafts }) => drafts[composerId(serverId)]?.values);
  return readDraft(saved);
}

export const saveDraft = (serverId: string, draft: Draft): void =>
  useWindowState.setState(({ drafts }) => ({
    drafts: { ...drafts, [composerId(serverId)]: { values: JSON.stringify(draft) } },
  }));

const replace = (serverId: string, draft: Draft) =>
  replacingDraft(composerId(serverId), () => saveDraft(serverId, draft));

export async function regenerate(serverId: string, body: string): Promise<void> {
  replace(serverId, indented(draftOf(await engine.compose(serverId, withoutGenerated(body)))));
}

export const send = (serverId: string, draft: Draft): Promise<void> =>
  trackRun(composerId(serverId), async () => ({
    result: await engine.sendRaw(composerId(serverId), serverId, compositionOf(draft)),
  }));

export const canResend = ({ direction, serverId }: Row): boolean =>
  direction === 'out' && useWorkspace.getState().servers.some(({ config }) => config.id === serverId);

export async function editAndResend({ id, serverId }: Row): Promise<void> {
  replace(serverId, draftOf(await engine.recompose(id)));
  openComposer(serverId);
}
