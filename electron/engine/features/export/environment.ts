import { splitMasks, type Mask } from '#shared/fixtures/masked';
import { hasMask, maskNamesIn, type MaskEncoding } from '#shared/secrets/masks';
import type { ServerConfig } from '#shared/servers/config';
import { isOwnText, readToken, TOKEN, type VariablePlace } from '#shared/servers/variables';
import type { Conversation } from '../../model/index/conversation';

export interface Reference {
  variable: string;
  encoding?: MaskEncoding;
  fallback?: string;
  /** The name of the mask that it replaces. */
  mask?: string;
  /** Set if `variable` is the program's own, and holds a token that the server issued. */
  issued?: boolean;
}

/** Where an answer may have any text. With `token`, that text is kept under this name, or must be what is kept there. */
export interface Gap {
  token?: string;
  /** Whether the token stands here for the first time. */
  isNew?: boolean;
  encoding?: 'url' | 'json';
}

/** Texts with a gap between each two. */
export interface Pattern {
  texts: TemplateParts[];
  gaps: Gap[];
}

/** Text, with environment variables in place of its masks. */
export type TemplateParts = (string | Reference)[];

/** Names the variables of one generated file. Give it texts in the order in which they pass. */
export class Environment {
  readonly #names = new Map<string, string>();
  readonly #taken = new Set<string>();
  readonly #issued = new Set<string>();

  /** `isSent` says whether the file sends a mask at some point. */
  constructor(private readonly isSent: (mask: string) => boolean = () => false) {}

  /** The prefix keeps a mask that a server made up, such as one named `AWS_SECRET_ACCESS_KEY`, from reading that variable. */
  #nameFor(key: string, wanted: string): string {
    return this.#unique(key, `MCP_${wanted.toUpperCase().replace(/\W/g, '_').replace(/^MCP_/, '')}`);
  }

  #tokenFor(mask: string): string {
    return this.#unique(`token ${mask}`, `issued_${mask.replace(/\W/g, '_')}`);
  }

  #unique(key: string, base: string): string {
    const known = this.#names.get(key);
    if (known) return known;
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

  #reference({ name: mask, encoding }: Mask): Reference {
    return this.#issued.has(mask)
      ? { variable: this.#tokenFor(mask), encoding, mask, issued: true }
      : { variable: this.#nameFor(`mask ${mask}`, mask), encoding, mask };
  }

  /** For what is sent. */
  parts(text: string): TemplateParts {
    const { texts, masks } = splitMasks(text);
    return texts.flatMap((piece, at): TemplateParts => [
      ...(piece ? [piece] : []),
      ...(masks[at] ? [this.#reference(masks[at])] : []),
    ]);
  }

  /** Whether the file already reads the mask from the environment. */
  #isGiven(mask: string): boolean {
    return this.#names.has(`mask ${mask}`);
  }

  /** Whether the server issues a token in `text`. */
  issues(text: string): boolean {
    return maskNamesIn(text).some((mask) => !this.#isGiven(mask) && !this.#issued.has(mask) && this.isSent(mask));
  }

  hasGaps(text: string): boolean {
    return maskNamesIn(text).some((mask) => !this.#isGiven(mask));
  }

  /** For what the server says. It never asks for a new environment variable. */
  pattern(text: string): Pattern {
    const { texts: pieces, masks } = splitMasks(text);
    const pattern: Pattern = { texts: [[]], gaps: [] };
    for (const [at, piece] of pieces.entries()) {
      if (piece) pattern.texts.at(-1)?.push(piece);
      const mask = masks[at];
      if (!mask) break;
      const { name } = mask;
      // Base64 is for headers, and no answer has it.
      const encoding = mask.encoding === 'base64' ? undefined : mask.encoding;
      if (this.#isGiven(name)) {
        pattern.texts.at(-1)?.push(this.#reference(mask));
        continue;
      }
      const isToken = this.isSent(name);
      pattern.gaps.push(isToken ? { token: this.#tokenFor(name), isNew: !this.#issued.has(name), encoding } : {});
      pattern.texts.push([]);
      if (isToken) this.#issued.add(name);
    }
    return pattern;
  }

  /** For a server's settings, which may also hold `${…}` variables. */
  settingParts(text: string, place: VariablePlace, { variables, workspaceFolder }: ServerConfig): TemplateParts {
    return text.split(new RegExp(`(${TOKEN})`)).flatMap((piece, position): TemplateParts => {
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
