import type { Feature } from '../../state/feature';
import { deferred } from '../../ui/deferred';
import { useTour } from './store';
import { Tour } from './Tour';

const Guide = deferred(() => import('./Guide'));

function TourGuide() {
  const fault = useTour((state) => state.fault);
  return fault && <Guide fault={fault} />;
}

export const tour: Feature = { firstScreen: [Tour], overlays: [TourGuide] };
