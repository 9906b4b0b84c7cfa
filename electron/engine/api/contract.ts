import type { ContractApi } from '#shared/api/contract';
import type { LogView } from './log';

export const contractApi = (_view: LogView): ContractApi => ({});
