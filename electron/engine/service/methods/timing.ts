import type { TimingApi } from '#shared/api/timing';
import { trafficAt } from '../../model/views/payloads';
import type { Workspace } from '../session/session';

export const timingApi = (workspace: Workspace): TimingApi => ({
  exchangeTiming(rowId) {
    const { recording } = workspace;
    const request = trafficAt(recording, recording.index.rows.requestHead.get(rowId));
    const response = trafficAt(recording, recording.index.rows.responseHead.get(rowId));
    return request && response && { ...response.timing, firstByteMs: response.time - request.time };
  },
});
