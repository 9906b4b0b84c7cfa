import type { EventStore, JSONRPCMessage } from '@modelcontextprotocol/server';

const KEPT_EVENTS = 1000;

/** A session's latest events, so that a client can ask for those that it missed. */
export function createEventStore(): EventStore {
  const events = new Map<string, { streamId: string; message: JSONRPCMessage }>();
  let count = 0;
  return {
    async storeEvent(streamId, message) {
      const id = String(++count);
      events.set(id, { streamId, message }).delete(String(count - KEPT_EVENTS));
      return id;
    },
    getStreamIdForEventId: async (id) => events.get(id)?.streamId,
    async replayEventsAfter(lastId, { send }) {
      const streamId = events.get(lastId)?.streamId ?? '';
      for (const [id, event] of events) {
        // The event that primes a stream is stored as an empty object.
        if (Number(id) > Number(lastId) && event.streamId === streamId && 'jsonrpc' in event.message)
          await send(id, event.message);
      }
      return streamId;
    },
  };
}
