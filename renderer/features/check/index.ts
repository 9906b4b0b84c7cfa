import { ListChecks } from 'lucide-react';
import { engine } from '../../state/engine';
import type { Feature } from '../../state/feature';
import { aboutServer, openTab } from '../../state/tabs';
import { deferred } from '../../ui/deferred';

const CheckPane = deferred(() => import('./CheckPane'));

export const check: Feature = {
  serverActions: [
    {
      id: 'check.run',
      title: 'Check the Server',
      icon: ListChecks,
      button: { label: 'Check', title: 'Probe the server against the specification. None of its tools is called.' },
      enabled: ({ status }) => status.state !== 'asking',
      run({ config }) {
        openTab({ kind: 'check', serverId: config.id });
        return engine.runCheck(config.id);
      },
    },
  ],
  tabs: [{ id: 'check', title: 'Check', icon: ListChecks, View: aboutServer(CheckPane) }],
};
