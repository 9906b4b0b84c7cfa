import { fixOf, flawOf } from '../wire/flaws';
import { messagesIn } from '../wire/message';
import { cite, type PassiveRule, type SeenPayload } from './seen';

const PATIENT_MS = 2000;

const isMessage = (value: unknown): boolean => messagesIn(value).length > 0;

function framingFault({ text, value, ended }: SeenPayload): string | false {
  if (value !== undefined) return !ended && isMessage(value) && 'The last message has no closing newline.';
  if (!text.includes('"jsonrpc"')) return false;
  if (/^\s*"jsonrpc"\s*:/.test(text)) return 'This line is part of a message that spans several lines.';
  return flawOf(text, value)?.code === 'two-messages' && 'Two messages share this line.';
}

export const STDIO_RULES: PassiveRule[] = [
  {
    id: 'stdout-not-protocol',
    title: 'Something other than a message is on stdout',
    level: 'must',
    why: 'Some hosts disconnect at the first such line. Text with no newline also ruins the message that follows it.',
    fix: 'Write only valid JSON-RPC to stdout. Log to stderr: console.error in Node, print(…, file=sys.stderr) in Python. Check libraries and wrapper scripts too.',
    page: '2026-07-28/basic/transports/stdio',
    despiteMasks: true,
    payload(seen) {
      const { carrier, text, value, ended } = seen;
      // A process that is ended while it writes leaves half a message.
      const cutOff = !ended && value === undefined && /^\s*[{[]\s*(?:["{]|$)/.test(text);
      if (carrier !== 'stdout' || cutOff || isMessage(value) || framingFault(seen)) return undefined;
      if (text.trim() === '') return 'The server wrote an empty line to stdout.';
      const flaw = flawOf(text, value);
      // A printed object that is no attempt at a message is a log like any other.
      const meant =
        flaw && flaw.code !== 'text' && flaw.code !== 'envelope' && (flaw.at === undefined || text.includes('jsonrpc'));
      if (!meant) return `The server wrote ${cite(text)} to stdout.`;
      if (flaw.code === 'shared-line')
        return `The server wrote ${cite(text)} to stdout, so no client can read that line as a message.`;
      return `A line on stdout is no message: ${flaw.what}. ${fixOf(flaw)}`;
    },
  },
  {
    id: 'stdout-bad-framing',
    title: 'Messages are not one to a line',
    level: 'must',
    why: 'Clients read stdout line by line, so they never see these messages.',
    fix: 'Write each message as compact JSON, followed by one newline.',
    page: '2026-07-28/basic/transports/stdio',
    payload: (seen) => seen.carrier === 'stdout' && framingFault(seen),
  },
  {
    id: 'stdin-close-ignored',
    title: 'The server outlives its stdin',
    level: 'should',
    from: '2026-07-28',
    why: 'Closing stdin is the only portable way to stop a server, so this one is killed or left running.',
    fix: 'When stdin ends, stop timers and other work, and exit.',
    page: '2026-07-28/basic/transports/stdio',
    note: ({ signal, message }, shutdownWaitMs) => shutdownWaitMs >= PATIENT_MS && signal === 'SIGTERM' && message,
  },
];
