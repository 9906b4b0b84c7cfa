import { useEffect, useState, type ComponentType, type ReactNode } from 'react';

/** Like `lazy`, which holds a component back for 300 ms once it has suspended, however quickly its code arrives. */
export function deferred<Props extends object>(load: () => Promise<{ default: ComponentType<Props> }>) {
  let module: { default: ComponentType<Props> } | undefined;
  const preload = async () => (module = await load());
  function Deferred(props: Props & { fallback?: ReactNode }) {
    const [loaded, setLoaded] = useState(module);
    useEffect(() => {
      // An error thrown from an update reaches the nearest boundary.
      preload().then(setLoaded, (error: unknown) =>
        setLoaded(() => {
          throw error;
        }),
      );
    }, []);
    return loaded ? <loaded.default {...props} /> : props.fallback;
  }
  return Object.assign(Deferred, { preload });
}
