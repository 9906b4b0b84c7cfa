import { create } from 'zustand';
import type { SecretReport } from '#shared/api/secrets';
import { resetWithSession } from './lifetime';

/** `report` is there from when Save As asks for it, and `reviewing` once it has turned out to be worth a look. */
export const useSaveAs = create<{ report?: Promise<SecretReport | undefined>; reviewing?: boolean }>(() => ({}));
resetWithSession(useSaveAs);

export const closeSaveAs = (): void => useSaveAs.setState({}, true);
