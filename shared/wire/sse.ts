export interface SseFields {
  event?: string;
  id?: string;
  retry?: number;
  /** Absent when the block has no data line, as in a comment. */
  data?: string;
  /** Where `data` begins in the block, if it is a single line. */
  dataStart?: number;
}

const FIELD = /(?:^\uFEFF?|[\r\n])(event|id|retry|data)(?:: ?([^\r\n]*)|(?=[\r\n]|$))/g;

/** Reads one block of an event stream, by the HTML standard's rules. */
export function parseSse(block: string): SseFields {
  const fields: SseFields = {};
  FIELD.lastIndex = 0;
  for (let match = FIELD.exec(block); match; match = FIELD.exec(block)) {
    const value = match[2] ?? '';
    if (match[1] === 'data') {
      fields.dataStart = fields.data === undefined ? FIELD.lastIndex - value.length : undefined;
      fields.data = fields.data === undefined ? value : `${fields.data}\n${value}`;
    } else if (match[1] === 'event') fields.event = value;
    else if (match[1] === 'id' && !value.includes('\0')) fields.id = value;
    else if (match[1] === 'retry' && /^\d+$/.test(value)) fields.retry = Number(value);
  }
  return fields;
}

/** Clients read messages from unnamed events and from those named `message`. */
export const carriesMessage = ({ event, data }: SseFields): boolean => !!data && (!event || event === 'message');
