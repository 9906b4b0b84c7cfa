import type { EngineApi } from '#shared/api/index';
import type { Service } from '../../electron/engine/service/service';
import { WindowLink } from '../../electron/engine/service/window-link';

/** The methods of a new window, to be called with no page between. */
export function apiOf(service: Service): EngineApi {
  const link = new WindowLink(service, () => {});
  return new Proxy({} as EngineApi, { get: (_, name: keyof EngineApi) => link.methods[name] });
}
