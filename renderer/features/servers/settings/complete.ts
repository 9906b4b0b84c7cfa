import type { AuthSettings, ServerConfig, Setting, Target } from '#shared/servers/config';
import { suggestName } from '#shared/servers/describe';
import { urlIn } from '#shared/servers/target';
import { variablesIn, withTypedVariables } from '#shared/servers/variables';
import { NUMBER_OPTIONS } from './OptionFields';

function named(settings: Setting[], noun: string): Setting[] {
  const filled = settings
    .map((setting) => ({ ...setting, name: setting.name.trim() }))
    .filter(({ name, value }) => name || value);
  if (filled.some(({ name }) => !name)) throw new Error(`A ${noun} has a value but no name.`);
  return filled;
}

function required(text: string | undefined, message: string): string {
  if (!text) throw new Error(message);
  return text;
}

const urlOf = (text: string) => (text.startsWith('$') && variablesIn(text).length > 0 ? text : urlIn(text));

function checkAuth({ method, callbackPort = 1, ...auth }: AuthSettings = {}): void {
  if (!Number.isInteger(callbackPort) || callbackPort < 1 || callbackPort > 65_535)
    throw new Error('The callback port must be a whole number from 1 to 65535.');
  if (method === 'bearer') required(auth.token, 'Type the bearer token, under Sign-in.');
  if (method === 'client-credentials') {
    required(auth.clientId, 'Type the client ID, under Sign-in.');
    required(auth.clientSecret || auth.privateKey, 'Give a client secret or a private key, under Sign-in.');
  }
  if (method === 'enterprise')
    required(auth.idpIssuer || auth.idpTokenEndpoint, 'Name the identity provider, under Sign-in.');
  if (method === 'jwt-bearer')
    required(auth.idToken || auth.idTokenCommand, 'Give the identity token or a command for it, under Sign-in.');
}

function completeTarget(target: Target): Target {
  switch (target.kind) {
    case 'stdio':
      return {
        ...target,
        command: required(target.command.trim(), 'Type the command that starts the server.'),
        env: named(target.env, 'variable'),
      };
    case 'url':
      checkAuth(target.auth);
      return {
        ...target,
        url: required(urlOf(target.url.trim()), 'Type a URL, such as http://localhost:8000/mcp.'),
        headers: named(target.headers, 'header'),
      };
    case 'module':
      return {
        ...target,
        file: required(target.file.trim(), 'Type the path of the module.'),
        env: named(target.env, 'variable'),
      };
    case 'demo':
      return target;
  }
}

/** Drops blank lines and names the server. Throws a message for a person where a setting cannot be used. */
export function completeConfig(config: ServerConfig): ServerConfig {
  const { name, target, options } = config;
  for (const { key, label, min } of NUMBER_OPTIONS) {
    if (!(options[key] >= min))
      throw new Error(`${label} must be a number, ${min > 0 ? 'above zero' : 'zero or more'}.`);
  }
  const complete = completeTarget(target);
  return withTypedVariables({
    ...config,
    name: name.trim() || suggestName(complete),
    target: complete,
    options: {
      ...options,
      roots: options.roots.filter(({ uri }) => uri),
      watchPaths: options.watchPaths.filter((path) => path.trim()),
    },
  });
}
