import type { ContentBlock } from '#shared/api/calls';
import { engine } from '../../../state/engine';
import { host } from '../../../state/host';

/** Where the media subtype is not the usual extension. */
const EXTENSIONS = new Map(Object.entries({ plain: 'txt', markdown: 'md', mpeg: 'mp3', gzip: 'gz', octet: 'bin' }));

/** Only plain characters of what the server says reach the name. */
function fileName(block: ContentBlock): string {
  if (block.type === 'unknown') return 'content.json';
  const name = /\w[\w.-]*$/.exec(block.uri?.split(/[?#]/)[0]?.slice(-100) ?? '')?.[0] ?? 'content';
  const subtype = /\/(?:x-)?(\w{1,20})/.exec(block.mimeType ?? '')?.[1] ?? (block.type === 'text' ? 'txt' : 'bin');
  return name.includes('.') ? name : `${name}.${EXTENSIONS.get(subtype) ?? subtype}`;
}

export const saveBlock = (rowId: number, block: ContentBlock): Promise<boolean> =>
  host.saveFile(fileName(block), (path) => engine.saveBlock(rowId, block.path, path));
