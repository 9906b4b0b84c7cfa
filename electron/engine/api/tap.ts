import type { TapApi } from '#shared/api/tap';
import { awaitRuns } from '../tap/runs';
import { tapSnippet } from '../tap/snippet';

export const tapApi: TapApi = { tapRuns: awaitRuns, tapSnippet };
