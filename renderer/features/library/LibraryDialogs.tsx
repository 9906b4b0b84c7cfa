import { deferred } from '../../ui/deferred';
import { useLibraryDialog } from './store';

const ImportDialog = deferred(() => import('./ImportDialog'));
const ExportDialog = deferred(() => import('./ExportDialog'));
const CallDialog = deferred(() => import('./CallDialog'));

export function LibraryDialogs() {
  const open = useLibraryDialog((dialog) => dialog.open);
  if (open?.kind === 'import') return <ImportDialog source={open.source} />;
  if (open?.kind === 'call') return <CallDialog call={open.call} />;
  return open?.kind === 'export' && <ExportDialog ids={open.ids} />;
}
