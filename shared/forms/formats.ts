/** A valid sample of each string format. */
export const FORMAT_SAMPLES = new Map([
  ['date', '2030-01-31'],
  ['time', '09:30:00Z'],
  ['date-time', '2030-01-31T09:30:00Z'],
  ['duration', 'PT15M'],
  ['email', 'user@example.com'],
  ['hostname', 'example.com'],
  ['ipv4', '192.0.2.1'],
  ['ipv6', '2001:db8::1'],
  ['uri', 'https://example.com/'],
  ['url', 'https://example.com/'],
  ['uri-reference', '/example'],
  ['json-pointer', '/example'],
  ['uuid', '00000000-0000-4000-8000-000000000000'],
]);
