/** Scenarios that run and are expected to fail. One that passes fails the run, until it is taken off this list. */
export const KNOWN_GAPS = [
  {
    scenarios: [
      'sep-2640-client-no-prefetch',
      'sep-2640-client-verify-digest',
      'sep-2640-client-verify-size',
      'sep-2640-client-verify-frontmatter',
    ],
    reason: 'Wirelens does not list or load skills.',
  },
];
