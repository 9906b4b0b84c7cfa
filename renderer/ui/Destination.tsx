import { isWebUrl } from '#shared/api/host';
import { clip } from '#shared/format';
import { Notice } from '.';
import styles from './feedback.module.css';

/** An address to which a server wants to send the person, with whatever is doubtful about it. */
export function Destination({ address }: { address: string }) {
  if (!isWebUrl(address)) {
    return (
      <>
        <code className={styles.url}>{clip(address, 10_000)}</code>
        <Notice message="This is not an http or https URL, so Wirelens will not open it." />
      </>
    );
  }
  const { href, hostname, host, protocol, username, password } = new URL(address);
  const doubts = [
    /(?:^|\.)xn--/.test(hostname) && 'The host has letters outside ASCII, which can imitate another name.',
    (username || password) && 'What stands before the @ is a user name, not the host.',
    protocol === 'http:' && 'The page is not encrypted.',
  ].filter(Boolean);
  return (
    <>
      <code className={styles.url}>{href}</code>
      <p>
        The page is on <strong className={styles.host}>{host}</strong>
      </p>
      {doubts.length > 0 && <Notice tone="warning" message={doubts.join(' ')} />}
    </>
  );
}
