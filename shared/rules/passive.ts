import { AUTH_RULES } from './auth';
import { CONNECTION_RULES } from './connection';
import { CONTENT_RULES } from './content';
import { HTTP_RULES } from './http';
import { JSON_NOTES } from './json-notes';
import { MESSAGE_RULES } from './messages';
import { NOTIFICATION_RULES } from './notifications';
import type { PassiveRule } from './seen';
import { STDIO_RULES } from './stdio';
import { TOOL_RULES } from './tools';

/** The rules that read traffic which happens anyway, under their headings in the manual. */
export const PASSIVE_SECTIONS: Record<string, readonly PassiveRule[]> = {
  Messages: [...MESSAGE_RULES, ...JSON_NOTES],
  'Connection and capabilities': CONNECTION_RULES,
  stdio: STDIO_RULES,
  HTTP: HTTP_RULES,
  'Tools, resources and prompts': [...TOOL_RULES, ...CONTENT_RULES],
  'Notifications and input requests': NOTIFICATION_RULES,
  Authorization: AUTH_RULES,
};

export const PASSIVE_RULES: readonly PassiveRule[] = Object.values(PASSIVE_SECTIONS).flat();
