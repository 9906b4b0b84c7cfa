import { hasMask, replaceMasks, type MaskEncoding } from '#shared/secrets/masks';
import type { ServerConfig } from '#shared/servers/config';
import { isOwnText, readToken, TOKEN, type Place } from '#shared/servers/variables';
import type { Conversation } from '../log/conversation';

export interface Reference {
  variable: string;
  encoding?: MaskEncoding;
  fallback?: string;
  /** The name of the mask that it replaces. */
  mask?: string;
}

/** Text, with environment variables in place of its masks. */
export type Parts = (string | Reference)[];

/** Names the environment variables of one generated file. */
export class Environment {
  readonly #names = new Map<string, string>();
  readonly #taken = new Set<string>();

  /** The prefix keeps a mask that a server made up, such as one named `AWS_SECRET_ACCESS_KEY`, from reading that variable. */
  #nameFor(key: string, wanted: string): string {
    const known = this.#names.get(key);
    if (known) return known;
    const base = `MCP_${wanted.toUpperCase().replace(/\W/g, '_').replace(/^MCP_/, '')}`;
    let name = base;
    for (let count = 2; this.#taken.has(name); count++) name = `${base}_${count}`;
    this.#taken.add(name);
    this.#names.set(key, name);
    return name;
  }

  /** The variable that points the file at another address. A server inside Wirelens was a new one on each connection. */
  urlVariable({ server: { target }, number }: Conversation): string {
    return this.#nameFor(`url ${target.kind === 'url' ? target.url : number}`, 'url');
  }

  parts(text: string): Parts {
    if (!hasMask(text)) return text ? [text] : [];
    return text.split(/(\{\{secret:[\w.:-]+\}\})/).flatMap((piece): Parts => {
      let reference: Reference | undefined;
      replaceMasks(piece, (mask, encoding) => {
        reference = { variable: this.#nameFor(`mask ${mask}`, mask), encoding, mask };
        return '';
      });
      return piece ? [reference ?? piece] : [];
    });
  }

  /** For a server's settings, which may also hold `${…}` variables. */
  settingParts(text: string, place: Place, { variables, workspaceFolder }: ServerConfig): Parts {
    return text.split(new RegExp(`(${TOKEN})`)).flatMap((piece, position): Parts => {
      const variable = position % 2 ? (variables.find(({ token }) => token === piece) ?? readToken(piece)) : undefined;
      if (!variable || isOwnText(variable, place, variables)) return this.parts(piece);
      const { kind, name } = variable;
      if (kind === 'home') return [name === 'userHome' ? { variable: 'HOME' } : '/'];
      const known = name === 'workspaceFolder' ? workspaceFolder : variable.default;
      const fallback = known && hasMask(known) ? undefined : known;
      return [{ variable: kind === 'env' ? name : this.#nameFor(`${kind} ${name}`, name), fallback }];
    });
  }
}
