import type { Found } from '#shared/secrets/found';
import { maskName } from '#shared/secrets/masks';
import { detached, kindOfName } from '#shared/secrets/names';
import { isChosenWord, isCrafted, isDistinctive, isOpaque, isPlaceholder } from '#shared/secrets/values';
import { digest } from '../../system/files';
import type { Fingerprint } from './fingerprint';
import { KnownSecrets } from './known';
import { TextIndex } from './text-index';

export interface Secret {
  name: string;
  value: string;
  /** The servers that have had it. */
  owners: Set<string | undefined>;
  /** It is masked wherever it turns up, and not only where it was found. */
  sought?: boolean;
  /** It is for an authorization server only. */
  withheld?: boolean;
  /** The person has said that it is no secret. */
  plain?: boolean;
}

/** What the person has said of values, without the values. */
export interface Choices {
  secret: Fingerprint[];
  /** Digests. */
  plain: string[];
}

/** The same from the command line, where each word is a name in the report, or a value. */
export interface TypedChoices {
  mask?: string[];
  unmask?: string[];
}

/** A plain word would be taken for a name, so as a value it is written after `=`. */
export const typedValue = (word: string): string => word.replace(/^=/, '');

/** A session's secrets under the names that their masks carry, and the person's choices about them. */
export class SecretTable {
  readonly known = new KnownSecrets(({ name }) => !this.named(name)?.plain);
  /** The values that are readable wherever they were not found: plain words, and those that are marked as no secret. */
  readonly readable = new TextIndex<Secret>();
  /** A doubtful value under one of these names is masked. */
  readonly maskedNames = new Set<string>();
  /** Grows with each value that is looked for. */
  version = 0;
  onSought = (): void => {};
  /** An earlier run may have given a name to a value that this one does not know. */
  isTaken = (_name: string): boolean => false;
  hasPlain = false;
  readonly #byName = new Map<string, Secret>();
  readonly #byIdentity = new Map<string, Secret>();
  readonly #nameUses = new Map<string, number>();
  readonly #words = new Set<string>();
  /** By digest. */
  readonly #fingerprints = new Map<string, Fingerprint>();
  readonly #plainDigests = new Set<string>();
  readonly #plainWords = new Set<string>();

  [Symbol.iterator](): Iterator<Secret> {
    return this.#byName.values();
  }

  named(name: string): Secret | undefined {
    return this.#byName.get(name);
  }

  #fingerprintOf(value: string): Fingerprint | undefined {
    return this.#fingerprints.size > 0 ? this.#fingerprints.get(digest(value)) : undefined;
  }

  isPlain(name: string, value: string): boolean {
    const words = [name, name.replace(/-\d+$/, ''), value];
    if (words.some((word) => this.#plainWords.has(word))) return true;
    return this.#plainDigests.size > 0 && this.#plainDigests.has(digest(value));
  }

  /** A setting keeps its name from run to run, so that an earlier run's masks are filled in with it. */
  #freeName(base: string, configured: boolean): string {
    let name = base;
    while (this.#byName.has(name) || (!configured && this.isTaken(name))) {
      const uses = (this.#nameUses.get(base) ?? 1) + 1;
      this.#nameUses.set(base, uses);
      name = `${base}-${uses}`;
    }
    return name;
  }

  #seek(secret: Secret): void {
    if (secret.sought) return;
    secret.sought = true;
    this.#byIdentity.set(secret.value, secret);
    this.known.add(secret);
    this.version++;
    this.onSought();
  }

  add(wanted: string, value: string, { configured = false, local = false } = {}): Secret {
    const distinctive = isDistinctive(value) || (!local && kindOfName(wanted) === 'credential' && isChosenWord(value));
    // Two settings that are both `1` or `true` are not one secret.
    const identity = distinctive ? value : `${maskName(wanted)}=${value}`;
    let secret = this.#byIdentity.get(value) ?? this.#byIdentity.get(identity);
    if (!secret) {
      const earlier = this.#fingerprintOf(value);
      const name = this.#freeName(detached(maskName(earlier?.name ?? wanted)), configured || !!earlier);
      secret = { name, value: detached(value), owners: new Set() };
      this.#byName.set(name, secret);
      this.#byIdentity.set(distinctive ? secret.value : detached(identity), secret);
      if (this.isPlain(name, value)) this.#makePlain(secret);
      else if (!distinctive && !local) this.#noteWord(secret);
      if (earlier) this.#seek(secret);
    }
    if (distinctive && !local) this.#seek(secret);
    return secret;
  }

  #noteWord(secret: Secret): void {
    if (this.#words.has(secret.value) || isPlaceholder(secret.value)) return;
    this.#words.add(secret.value);
    this.readable.add(secret.value, secret);
  }

  #makePlain(secret: Secret): void {
    secret.plain = this.hasPlain = true;
    this.readable.add(secret.value, secret);
  }

  /** Whether a doubtful value is a secret after all: the person has said so, or it is a known one under a secret's name. */
  settlesDoubt({ name, value }: Found): boolean {
    return this.#words.has(value) || this.maskedNames.has(maskName(name)) || !!this.#fingerprintOf(value);
  }

  /** Looks for these from now on, though their values are not known yet. */
  remember(fingerprints: Fingerprint[]): void {
    for (const fingerprint of fingerprints) {
      if (this.#fingerprints.has(fingerprint.digest)) continue;
      this.#fingerprints.set(fingerprint.digest, fingerprint);
      this.known.addFingerprint(fingerprint);
    }
  }

  adopt({ secret, plain }: Choices): void {
    this.remember(secret);
    const added = plain.filter((one) => !this.#plainDigests.has(one) && this.#plainDigests.add(one));
    if (added.length === 0) return;
    for (const one of this) if (!one.plain && this.isPlain(one.name, one.value)) this.#makePlain(one);
  }

  /** To be called before anything is masked. */
  adoptTyped({ mask = [], unmask = [] }: TypedChoices): void {
    for (const word of unmask) this.#plainWords.add(typedValue(word));
    for (const word of mask) {
      this.maskedNames.add(word);
      if (/^=|\s/.test(word) || isCrafted(word) || isOpaque(word)) this.choose('value', typedValue(word), true);
    }
  }

  /** Returns the secrets that have the value. There may be several if it is a plain word. */
  choose(name: string, value: string, isSecret: boolean): Secret[] {
    this.#plainDigests[isSecret ? 'delete' : 'add'](digest(value));
    const same = [...this].filter((secret) => secret.value === value);
    if (same.length === 0) same.push(this.add(name, value, { local: true }));
    for (const secret of same) {
      if (isSecret) secret.plain = false;
      else this.#makePlain(secret);
    }
    if (isSecret && same[0]) this.#seek(same[0]);
    return same;
  }
}
