import { GitCompareArrows, Save } from 'lucide-react';
import type { ServerState } from '#shared/api/servers';
import type { Feature } from '../../state/feature';
import { aboutServer, openTab } from '../../state/tabs';
import { deferred } from '../../ui/deferred';
import { saveContract } from './save';

const CompareTools = deferred(() => import('./CompareTools'));

const hasTools = ({ lists }: ServerState) => lists.tools !== undefined;

export const contract: Feature = {
  serverActions: [
    {
      id: 'contract.compare',
      title: 'Compare Tools',
      icon: GitCompareArrows,
      shortcut: 'Mod+Shift+D',
      enabled: hasTools,
      run: ({ config }) => openTab({ kind: 'contract', serverId: config.id }),
    },
    { id: 'contract.save', title: 'Save Tools as a Contract…', icon: Save, enabled: hasTools, run: saveContract },
  ],
  tabs: [{ id: 'contract', title: 'Compare tools', icon: GitCompareArrows, View: aboutServer(CompareTools) }],
};
