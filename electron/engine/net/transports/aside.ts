import { tryParse } from '#shared/json/value';
import { CARRIER_FLAWS } from '#shared/wire/flaws';
import { decodedText, isUnframed, sseFieldsOf, type TrafficData } from '../../recording/records';
import type { Receiver } from './transport';

/** Passes on what a block of an event stream holds, when clients take no message from it. */
export function passAside(event: TrafficData, to: Pick<Receiver, 'onAside'>): void {
  const unframed = isUnframed(event);
  const text = unframed ? decodedText(event) : sseFieldsOf(event).data;
  if (text)
    to.onAside({ text, value: tryParse(text) }, unframed ? CARRIER_FLAWS.jsonAsStream : CARRIER_FLAWS.eventName);
}
