/** The byte order of a file that begins with UTF-16's mark, as one from `>` in Windows PowerShell does. */
export function utf16Of([first, second]: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : undefined;
}

/** A person's file as text, without its byte order mark. `undefined` if it is neither UTF-8 nor UTF-16. */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(utf16Of(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** `text` with its percent escapes undone, or as it is if they spell no characters. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Enough of a file's text to tell what kind of file it is. */
export async function startOf(file: Blob): Promise<string> {
  const bytes = new Uint8Array(await file.slice(0, 400).arrayBuffer());
  return new TextDecoder(utf16Of(bytes) ?? 'utf-8').decode(bytes);
}
