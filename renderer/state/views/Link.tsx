import type { ReactNode } from 'react';
import { isWebUrl } from '#shared/api/host';
import { host } from '../host';

/** A server's link. Only http and https open, outside the window, and any other stays text. */
export function Link({ href = '', children }: { href?: string; children?: ReactNode }) {
  if (!isWebUrl(href)) return <span>{children}</span>;
  return (
    <a
      href={href}
      title={href}
      rel="noreferrer"
      onClick={(event) => {
        event.preventDefault();
        host.openUrl(href);
      }}
    >
      {children}
    </a>
  );
}
