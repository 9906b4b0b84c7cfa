import { Braces, FileText, MessageSquareText, Wrench } from 'lucide-react';
import type { ListKind } from '#shared/wire/lists';

export const KIND_WORDS: Record<ListKind, { noun: string; verb: string }> = {
  tools: { noun: 'Tool', verb: 'Call' },
  resources: { noun: 'Resource', verb: 'Read' },
  templates: { noun: 'Template', verb: 'Read' },
  prompts: { noun: 'Prompt', verb: 'Get' },
};

export const KIND_ICONS = { tools: Wrench, resources: FileText, templates: Braces, prompts: MessageSquareText };
