import { LineSplitter } from '../../net/transports/lines';
import { lineData } from '../../net/transports/pipes';
import type { Lane, ProcessEvent, Capture, TapEvent } from './messages';
import type { TapRecording } from './tap-recording';
import { TappedConnection } from './tapped-connection';

export class StdioCapture implements Capture {
  #connection: TappedConnection | undefined;
  /** Events that are worth a recording only if traffic follows. */
  readonly #early: { event: ProcessEvent; time: number }[] = [];
  readonly #lines: Record<Lane, LineSplitter> = {
    out: this.#splitter('line', 'out', 'stdin'),
    in: this.#splitter('line', 'in', 'stdout'),
    stderr: this.#splitter('stderr', 'in', 'stderr'),
  };

  constructor(private readonly recording: TapRecording) {}

  #splitter(type: 'line' | 'stderr', direction: 'in' | 'out', name: string): LineSplitter {
    return new LineSplitter(
      (line) => this.#connection?.record(lineData(type, direction, line)),
      () => this.#connection?.noteLoss(`A line on ${name} was passed on, but is too large to record.`),
    );
  }

  #begin(): void {
    const { recording } = this;
    const now = recording.time;
    recording.time = this.#early[0]?.time ?? now;
    this.#connection = new TappedConnection(recording.newRecorder(), 'stdio');
    for (const { event, time } of this.#early) {
      recording.time = time;
      this.#connection.recorder.record(event);
    }
    recording.time = now;
  }

  take(event: TapEvent, bytes: Buffer): void {
    if (!this.#connection && (event.type !== 'event' || event.event === 'error')) this.#begin();
    if (event.type === 'bytes') this.#lines[event.lane].push(bytes);
    if (event.type !== 'event') return;
    if (event.event === 'exit') for (const lines of Object.values(this.#lines)) lines.end();
    if (this.#connection) this.#connection.recorder.record(event);
    else this.#early.push({ event, time: this.recording.time });
  }

  finish(): void {
    this.#connection?.close('The tap has ended.');
  }
}
