import { Braces, FileText, MessageSquareText, Wrench } from 'lucide-react';

export const KINDS = {
  tools: { title: 'Tools', noun: 'Tool', verb: 'Call', icon: Wrench },
  resources: { title: 'Resources', noun: 'Resource', verb: 'Read', icon: FileText },
  templates: { title: 'Templates', noun: 'Template', verb: 'Read', icon: Braces },
  prompts: { title: 'Prompts', noun: 'Prompt', verb: 'Get', icon: MessageSquareText },
};
