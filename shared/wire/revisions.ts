export const MODERN_REVISION = '2026-07-28';
export const NEWEST_LEGACY_REVISION = '2025-11-25';
export const REVISIONS = [MODERN_REVISION, NEWEST_LEGACY_REVISION, '2025-06-18', '2025-03-26', '2024-11-05'] as const;

/** Revisions are dates, so they sort as text. */
export const isModern = (revision: string | undefined): boolean =>
  revision !== undefined && revision >= MODERN_REVISION;

export const META = {
  protocolVersion: 'io.modelcontextprotocol/protocolVersion',
  clientInfo: 'io.modelcontextprotocol/clientInfo',
  clientCapabilities: 'io.modelcontextprotocol/clientCapabilities',
  logLevel: 'io.modelcontextprotocol/logLevel',
  serverInfo: 'io.modelcontextprotocol/serverInfo',
  subscriptionId: 'io.modelcontextprotocol/subscriptionId',
  relatedTask: 'io.modelcontextprotocol/related-task',
} as const;

export const TASKS_EXTENSION = 'io.modelcontextprotocol/tasks';

export const ERROR_CODE = {
  methodNotFound: -32601,
  invalidParams: -32602,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedRevision: -32022,
  urlElicitationRequired: -32042,
} as const;

export const LOG_LEVELS = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];
