import { deferred } from '../../ui/deferred';
import { useMocks } from './store';

const MockDialog = deferred(() => import('./MockDialog'));

export const MockHost = () => useMocks(({ open }) => open) && <MockDialog />;
