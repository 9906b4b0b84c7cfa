import { useEffect, useEffectEvent, useRef } from 'react';
import { plural } from '#shared/format';
import { QuietButton } from '..';

/** Stands for the rows that are not drawn yet, and asks for some as soon as it is in view. */
export function MoreRows({ count, onShow }: { count: number; onShow: () => void }) {
  const ref = useRef<HTMLButtonElement>(null);
  const show = useEffectEvent(onShow);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && show());
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, [count]);
  return (
    <QuietButton ref={ref} onClick={onShow}>
      {plural(count, 'more row')}
    </QuietButton>
  );
}
