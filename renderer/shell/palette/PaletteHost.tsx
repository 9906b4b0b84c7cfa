import { useEffect } from 'react';
import { deferred } from '../../ui/deferred';
import { usePalette } from './store';

const Palette = deferred(() => import('./Palette'));
const ShortcutSheet = deferred(() => import('./ShortcutSheet'));

export function PaletteHost() {
  const { open } = usePalette();
  useEffect(() => {
    // People type straight after the shortcut, so the code is fetched when its first key goes down.
    const preload = ({ ctrlKey, metaKey }: KeyboardEvent) => (ctrlKey || metaKey) && void Palette.preload();
    addEventListener('keydown', preload, { capture: true });
    return () => removeEventListener('keydown', preload, { capture: true });
  }, []);
  return open && (open === 'palette' ? <Palette /> : <ShortcutSheet />);
}
