import { deferred } from '../../ui/deferred';
import { useExport } from './store';

const ExportDialog = deferred(() => import('./ExportDialog'));

export function ExportHost() {
  const extent = useExport((state) => state.extent);
  return extent && <ExportDialog extent={extent} />;
}
