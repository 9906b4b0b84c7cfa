import type { ProbeId } from '#shared/rules/probes';
import * as features from './feature-probes';
import * as http from './http-probes';
import * as lifecycle from './lifecycle-probes';
import type { Probe } from './probe';

/** In the order in which they run. Those that cost the connection come last. */
export const PROBES: Record<ProbeId, Probe> = {
  'ping-not-answered': lifecycle.ping,
  'discover-missing': lifecycle.discover,
  'declared-list-fails': features.declaredLists,
  'tool-order-unstable': features.toolOrder,
  'cursor-invalid-accepted': features.invalidCursor,
  'unknown-tool-not-protocol-error': features.unknownTool,
  'resource-missing-wrong-error': features.missingResource,
  'prompt-bad-request-wrong-error': features.unknownPrompt,
  'unknown-method-wrong-error': lifecycle.unknownMethod,
  'missing-meta-accepted': lifecycle.missingMeta,
  'unsupported-version-wrong-error': lifecycle.unsupportedVersion,
  'http-origin-unchecked': http.foreignOrigin,
  'http-version-header-unchecked': http.versionHeader,
  'http-header-mismatch-accepted': http.headerMismatch,
  'http-header-missing-accepted': http.headerMissing,
  'auth-bad-token-status': http.badToken,
  'session-missing-status': http.sessionMissing,
  'session-ended-status': http.sessionEnded,
  'http-legacy-leftovers': http.legacyLeftovers,
  'initialize-version-echoed': lifecycle.versionEchoed,
};
