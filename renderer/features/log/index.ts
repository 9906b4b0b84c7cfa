import { Workflow } from 'lucide-react';
import type { Feature } from '../../state/feature';
import { deferred } from '../../ui/deferred';
import { logCommands } from './commands';
import { FindingsCount } from './findings/FindingsCount';

const DiagramView = deferred(() => import('./diagram/DiagramView'));

export const log: Feature = {
  commands: logCommands,
  tabs: [{ id: 'diagram', title: 'Sequence', icon: Workflow, View: DiagramView }],
  status: [FindingsCount],
};
