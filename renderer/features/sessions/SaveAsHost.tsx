import { JobBar } from '../../state/jobs/JobBar';
import { deferred } from '../../ui/deferred';
import { useSaveAs } from './save-as';

const SaveAsDialog = deferred(() => import('./SaveAsDialog'));

export function SaveAsHost() {
  const { report, reviewing } = useSaveAs();
  return report && (reviewing ? <SaveAsDialog first={report} /> : <JobBar kind="report" banner />);
}
