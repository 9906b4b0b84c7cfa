import { useEffect, useState } from 'react';
import type { AuthGrant } from '#shared/api/auth';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;
const relative = new Intl.RelativeTimeFormat('en');

function inWords(seconds: number): string {
  const [unit, size] = UNITS.find(([, length]) => Math.abs(seconds) >= 2 * length) ?? ['second', 1];
  return relative.format(Math.round(seconds / size), unit);
}

export function Expiry({ grant: { expiresAt, refreshable } }: { grant: AuthGrant }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  if (expiresAt === undefined) return <span>no expiry given</span>;
  const seconds = (expiresAt - now) / 1000;
  return (
    <span title={new Date(expiresAt).toLocaleString()}>
      {seconds > 0 ? 'expires' : 'expired'} {inWords(seconds)}
      {seconds <= 0 && (refreshable ? ', and renews at the next request' : ', so the next request asks you again')}
    </span>
  );
}
