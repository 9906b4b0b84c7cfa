import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { engine } from '../engine';
import { IconButton } from './Button';
import { toastError } from './toast';

/** `text` may be a function, for what is costly to build or must be asked of the engine. */
export function CopyButton({
  text,
  label = 'Copy',
}: {
  text: string | (() => string | Promise<string>);
  label?: string;
}) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    await navigator.clipboard.writeText(await engine.redact(typeof text === 'string' ? text : await text()));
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
