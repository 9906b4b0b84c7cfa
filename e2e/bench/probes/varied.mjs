// Reaching the varied server, always with a secret configured.
import { SECRET } from '../payloads.mjs';
import { overStdio, URL_LINE, VARIED_SERVER } from '../programs.mjs';

export const serveVaried = (scope) => scope.node([VARIED_SERVER, '--http']).printed(URL_LINE);

export const variedOnStdio = (...args) => [
  '--env',
  `API_TOKEN=${SECRET}`,
  ...overStdio(VARIED_SERVER, ...args.map(String)),
];

export const variedOnHttp = async (scope, path) => [
  (await serveVaried(scope)) + path,
  '--header',
  `Authorization: Bearer ${SECRET}`,
];
