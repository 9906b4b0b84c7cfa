// The link to the engine opens while the rest of the page is still loading.
import './host';

void import('./start');
