import { useWorkspace } from '../../state/engine';
import { deferred } from '../../ui/deferred';
import { useDiagram } from './store';

const DiagramView = deferred(() => import('./DiagramView'));

export function DiagramHost() {
  const open = useDiagram((diagram) => diagram.open);
  // A server's question needs the place that the diagram covers.
  const asking = useWorkspace(({ questions }) => questions.length > 0);
  return open && !asking && <DiagramView />;
}
