/** The classic faults that the demo can be switched to have. */
export const DEMO_FAULTS = ['stray-print', 'crash', 'broken-schema', 'slow-tool', 'changed-contract'] as const;

export type DemoFault = (typeof DEMO_FAULTS)[number];
