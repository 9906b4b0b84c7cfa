import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { IconButton, toastError } from '../../ui';
import { copyText, copyWholeUrl } from '../clipboard';

export function CopyButton({ text, label = 'Copy', whole }: { text: string; label?: string; whole?: boolean }) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    if (!whole) await copyText(text);
    else if (!(await copyWholeUrl(text))) return;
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
