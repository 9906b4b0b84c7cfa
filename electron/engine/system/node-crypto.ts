/** Loading it takes a tenth of a short command's own time, and most commands never need it. */
export const nodeCrypto = (): typeof import('node:crypto') => process.getBuiltinModule('node:crypto');
