import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from './Button';
import { copyMasked, copyText } from './clipboard';
import { toastError } from './toast';

export function CopyButton({ text, label = 'Copy', unmasked }: { text: string; label?: string; unmasked?: boolean }) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    await (unmasked ? copyMasked(Promise.resolve(text)) : copyText(text));
    setCopied(true);
    setTimeout(() => setCopied(false), 1200);
  }
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={copied ? 'Copied' : label}
      onClick={() => void copy().catch(toastError)}
    />
  );
}
