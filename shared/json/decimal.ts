// Arithmetic on the text of JSON numbers, since a double cannot tell 9007199254740993 from its neighbour.

/** One spelling for each value, so that `1.10`, `1.1` and `11e-1` agree. */
export function exactDecimal(token: string): string {
  const [, sign = '', whole = '', fraction = '', exponent = '0'] =
    /^(-?)(\d+)(?:\.(\d+))?(?:[eE]([-+]?\d+))?$/.exec(token) ?? [];
  const digits = (whole + fraction).replace(/^0+/, '');
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  return end === 0
    ? '0'
    : `${sign}${digits.slice(0, end)}e${BigInt(exponent) + BigInt(digits.length - end - fraction.length)}`;
}

/** The value is `sign × 0.digits × 10^magnitude`, and `digits` has no zero at either end. */
function decimalOf(text: string): { sign: number; digits: string; magnitude: number } {
  const [signed = '', exponent] = exactDecimal(text).split('e');
  const digits = signed.replace('-', '');
  return { sign: Math.sign(Number(signed)), digits, magnitude: digits.length + Number(exponent ?? 0) };
}

export function compareDecimals(left: string, right: string): number {
  const [a, b] = [decimalOf(left), decimalOf(right)];
  if (a.sign !== b.sign) return Math.sign(a.sign - b.sign);
  return a.sign * (Math.sign(a.magnitude - b.magnitude) || Number(a.digits > b.digits) - Number(a.digits < b.digits));
}

export function isMultipleOf(value: string, step: string): boolean {
  const [a, b] = [decimalOf(value), decimalOf(step)];
  if (a.sign === 0 || b.sign === 0) return a.sign === 0;
  const shift = a.magnitude - a.digits.length - (b.magnitude - b.digits.length);
  // A number of n digits has fewer than 4n factors of 2 or 5, so more zeros than that change nothing.
  const zeros = '0'.repeat(Math.max(0, Math.min(shift, 4 * b.digits.length)));
  return shift >= 0 && BigInt(a.digits + zeros) % BigInt(b.digits) === 0n;
}
