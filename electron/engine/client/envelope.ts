// What the client adds to a message: its id, and in the 2026 era its identity.
import { objectText, quote, withDefault } from '#shared/json/edit';
import type { JsonObject } from '#shared/json/value';
import type { ClientCapability, ServerOptions } from '#shared/servers/config';
import { isModern, META, NEWEST_LEGACY_REVISION, TASKS_EXTENSION } from '#shared/wire/revisions';
import { VERSION } from '../system/version';

export const clientInfo = ({ clientName }: ServerOptions): JsonObject => ({ name: clientName, version: VERSION });

/** The chosen capabilities, as far as `revision` has them. */
export function clientCapabilities({ capabilities }: ServerOptions, revision: string): JsonObject {
  const has = (capability: ClientCapability) => capabilities.includes(capability);
  const modern = isModern(revision);
  const declared: JsonObject = {};
  if (revision >= '2025-11-25' && (has('elicitation-form') || has('elicitation-url'))) {
    declared.elicitation = {
      form: has('elicitation-form') ? {} : undefined,
      url: has('elicitation-url') ? {} : undefined,
    };
  } else if (revision >= '2025-06-18' && has('elicitation-form')) declared.elicitation = {};
  if (has('sampling')) declared.sampling = revision >= '2025-11-25' ? { tools: {} } : {};
  if (has('roots')) declared.roots = modern ? {} : { listChanged: true };
  if (has('tasks') && modern) declared.extensions = { [TASKS_EXTENSION]: {} };
  if (has('tasks') && revision === NEWEST_LEGACY_REVISION && (declared.sampling || declared.elicitation)) {
    const requests = {
      sampling: declared.sampling && { createMessage: {} },
      elicitation: declared.elicitation && { create: {} },
    };
    declared.tasks = { list: {}, cancel: {}, requests };
  }
  return declared;
}

/** Adds the `_meta` that a 2026 request needs, and keeps any that is there. */
export function withRequestMeta(
  params: string | undefined,
  options: ServerOptions,
  revision: string | undefined,
): string | undefined {
  if (revision === undefined || !isModern(revision)) return params;
  const meta: [string, string | undefined][] = [
    [META.protocolVersion, quote(revision)],
    [META.clientInfo, JSON.stringify(clientInfo(options))],
    [META.clientCapabilities, JSON.stringify(clientCapabilities(options, revision))],
    [META.logLevel, options.logLevel && quote(options.logLevel)],
  ];
  const complete = withDefault(params ?? '{}', ['_meta'], objectText(meta));
  if (complete !== params) return complete;
  return meta.reduce(
    (text, [key, value]) => (value === undefined ? text : withDefault(text, ['_meta', key], value)),
    complete,
  );
}

export const messageText = (id: number | undefined, method: string, params: string | undefined): string =>
  objectText({ jsonrpc: '"2.0"', id: id?.toString(), method: quote(method), params });
