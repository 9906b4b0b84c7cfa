import { isPrivateAddress } from '../../net/http/dial';
import type { HttpResponse } from '../../net/http/exchange';

/** What a 401 or 403 asks for. */
export interface Challenge {
  resourceMetadataUrl?: string;
  scope?: string;
  error?: string;
  description?: string;
  /** In lower case. */
  schemes: string[];
  fromPublic: boolean;
}

const PART = /([\w.~+-]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g;

/** Behind a proxy the address is unknown, and counts as public. */
export const isPublic = ({ address }: HttpResponse): boolean => !isPrivateAddress(address ?? '');

export function challengeOf(response: HttpResponse): Challenge {
  const text = response.headers.flatMap(([name, value]) => (/^www-authenticate$/i.test(name) ? value : [])).join(', ');
  const schemes: string[] = [];
  const parameters = new Map<string, string>();
  for (const [, name = '', quoted, bare] of text.matchAll(PART)) {
    const value = quoted?.replace(/\\(.)/g, '$1') ?? bare;
    if (value === undefined) schemes.push(name.toLowerCase());
    else if (value && !parameters.has(name.toLowerCase())) parameters.set(name.toLowerCase(), value);
  }
  return {
    resourceMetadataUrl: parameters.get('resource_metadata'),
    scope: parameters.get('scope'),
    error: parameters.get('error'),
    description: parameters.get('error_description'),
    schemes,
    fromPublic: isPublic(response),
  };
}

/** Many servers leave the header out, so no scheme at all may still mean OAuth. */
export const mayBeOAuth = ({ schemes }: Challenge): boolean =>
  schemes.length === 0 || schemes.includes('bearer') || schemes.includes('dpop');

export const scopesIn = (...texts: (string | undefined)[]): string[] => [...new Set(texts.join(' ').match(/\S+/g))];
