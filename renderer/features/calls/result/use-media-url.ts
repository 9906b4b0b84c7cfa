import { useEffect, useEffectEvent, useState } from 'react';
import type { ContentBlock } from '#shared/api/calls';
import { engine } from '../../../state/engine';
import { toastError } from '../../../ui';

function decoded(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** Where an image or a sound can be loaded from, once it is there. Without `type`, nothing is fetched. */
export function useMediaUrl(
  rowId: number,
  { path, base64, showable }: Extract<ContentBlock, { type: 'binary' }>,
  type: string | undefined,
): string | undefined {
  const [url, setUrl] = useState<string>();
  const pieceAt = useEffectEvent((start: number) => engine.blockPiece(rowId, path, start));
  const inPieces = showable && base64 === undefined && type !== undefined;
  useEffect(() => {
    if (!inPieces) return;
    let wanted = true;
    let made: string | undefined;
    async function load() {
      const pieces: Blob[] = [];
      for (let start = 0, piece = await pieceAt(start); piece; piece = await pieceAt(start)) {
        if (!wanted) return;
        const blob = new Blob([decoded(piece)]);
        pieces.push(blob);
        start += blob.size;
      }
      // The browser tells the format from the bytes. With this type, it never runs them as a page.
      if (wanted) setUrl((made = URL.createObjectURL(new Blob(pieces, { type: 'application/octet-stream' }))));
    }
    load().catch((error: unknown) => wanted && toastError(error));
    return () => {
      wanted = false;
      if (made) URL.revokeObjectURL(made);
    };
  }, [inPieces]);
  return base64 === undefined ? url : `data:${type};base64,${base64}`;
}
