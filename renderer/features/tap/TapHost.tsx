import { deferred } from '../../ui/deferred';
import { useTapDialog } from './store';

const TapDialog = deferred(() => import('./TapDialog'));

export const TapHost = () => useTapDialog(({ server }) => server !== undefined) && <TapDialog />;
