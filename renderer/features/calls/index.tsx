import { GitCompareArrows, SquarePen } from 'lucide-react';
import type { Row } from '#shared/log/rows';
import { CALL_METHODS } from '#shared/wire/message';
import { openInForm } from '../../state/entries/open';
import type { Feature } from '../../state/feature';
import { aboutServer } from '../../state/tabs';
import { deferred, IconButton, type MenuItem } from '../../ui';
import { entryCommands } from './commands';
import { canResend, editAndResend, openComposer } from './composer/actions';
import { callCommands } from './saved/commands';
import { SavedCalls } from './saved/SavedCalls';

const Composer = deferred(() => import('./composer/Composer'));
const CompareRuns = deferred(() => import('./CompareRuns'));

const ResendButton = ({ row }: { row: Row }) =>
  canResend(row) && <IconButton icon={SquarePen} label="Edit and resend" onClick={() => editAndResend(row)} />;

function rowActions(row: Row): MenuItem[] {
  if (!canResend(row)) return [];
  const resend = { label: 'Edit and Resend', run: () => editAndResend(row) };
  return CALL_METHODS.includes(row.method) ? [{ label: 'Open in Form', run: () => openInForm(row) }, resend] : [resend];
}

export const calls: Feature = {
  serverActions: [
    {
      id: 'call.compose',
      title: 'Compose a Raw Message',
      icon: SquarePen,
      shortcut: 'Mod+E',
      button: { label: 'Compose' },
      run: ({ config }) => openComposer(config.id),
    },
  ],
  commands: [...entryCommands, ...callCommands],
  tabs: [
    { id: 'composer', title: 'Compose', icon: SquarePen, View: aboutServer(Composer) },
    { id: 'runs', title: 'Compare runs', icon: GitCompareArrows, View: CompareRuns },
  ],
  sidebar: [SavedCalls],
  firstScreen: [SavedCalls],
  rowActions: [rowActions],
  rowButtons: [ResendButton],
};
