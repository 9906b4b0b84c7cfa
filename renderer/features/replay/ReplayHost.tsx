import { deferred } from '../../ui/deferred';
import { useReplay } from './store';

const ReplayDialog = deferred(() => import('./ReplayDialog'));

export function ReplayHost() {
  return useReplay(({ open }) => open) && <ReplayDialog />;
}
