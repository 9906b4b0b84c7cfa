import type { TapApi } from '#shared/api/tap';
import { awaitRuns } from '../../features/tap/runs';
import { tapSnippet } from '../../features/tap/snippet';

export const tapApi: TapApi = { tapRuns: awaitRuns, tapSnippet };
