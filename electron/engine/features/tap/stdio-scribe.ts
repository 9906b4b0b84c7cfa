import { LineSplitter } from '../../net/transports/lines';
import { lineEntry } from '../../net/transports/pipes';
import type { Lane, ProcessEvent, Scribe, Sighting } from './sightings';
import type { TapRecording } from './tap-recording';
import { TappedConnection } from './tapped-connection';

export class StdioScribe implements Scribe {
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
      (line) => this.#connection?.record(lineEntry(type, direction, line)),
      () => this.#connection?.noteTooLarge(`A line on ${name}`),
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

  take(sighting: Sighting, bytes: Buffer): void {
    if (!this.#connection && (sighting.type !== 'event' || sighting.event === 'error')) this.#begin();
    if (sighting.type === 'bytes') this.#lines[sighting.lane].push(bytes);
    if (sighting.type !== 'event') return;
    if (sighting.event === 'exit') for (const lines of Object.values(this.#lines)) lines.end();
    if (this.#connection) this.#connection.recorder.record(sighting);
    else this.#early.push({ event: sighting, time: this.recording.time });
  }

  finish(): void {
    this.#connection?.close('The tap has ended.');
  }
}
