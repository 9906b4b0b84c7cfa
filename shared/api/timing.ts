/** `connectMs` includes the name lookup, and `tlsMs` follows it. Both are part of `firstByteMs`. */
export interface ExchangeTiming {
  connectMs?: number;
  tlsMs?: number;
  /** From the start of the request to the head of its response. */
  firstByteMs: number;
}

export interface TimingApi {
  /** Nothing unless the row has an HTTP response. */
  exchangeTiming(rowId: number): ExchangeTiming | undefined;
}
