import { asString } from '../../json/value';
import type { Variable } from '../../servers/config';
import { tableAt, type Table, type Value } from '../document';
import { groupAt, type ConfigHost } from '../host';

function inputsIn(list: Value | undefined): Map<string, Partial<Variable>> {
  const inputs = (Array.isArray(list) ? list : []).filter((input) => input instanceof Map);
  const describe = (input: Table): Partial<Variable> => {
    const description = asString(input.get('description'));
    const fallback = asString(input.get('default'));
    return {
      ...(description !== undefined && { description }),
      ...(fallback !== undefined && { default: fallback }),
      secret: input.get('password') === true,
    };
  };
  return new Map(inputs.map((input) => [asString(input.get('id')) ?? '', describe(input)]));
}

/** In `mcp.json`, `settings.json`, a `.code-workspace` file and `devcontainer.json`. */
const SECTIONS = [[], ['mcp'], ['settings', 'mcp'], ['customizations', 'vscode', 'mcp']];

export const vscode: ConfigHost = {
  name: 'VS Code',
  userFiles: ({ settings }) =>
    ['Code', 'Code - Insiders'].flatMap((app) => [
      `${settings}/${app}/User/mcp.json`,
      `${settings}/${app}/User/settings.json`,
    ]),
  projectFile: '.vscode/mcp.json',
  groups: (root) => [
    ...SECTIONS.flatMap((keys) =>
      groupAt(root, [...keys, 'servers'], { inputs: inputsIn(tableAt(root, ...keys)?.get('inputs')) }),
    ),
    ...groupAt(root, ['mcp.servers'], { inputs: inputsIn(root.get('mcp.inputs')) }),
  ],
  dialect: {
    key: 'servers',
    envPrefix: 'env:',
    hasFolders: true,
    hasInputs: true,
    address: (url, type) => ({ type, url }),
  },
};
