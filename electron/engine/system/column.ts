type Numbers = Uint8Array | Int32Array | Float64Array;

/** A growing array of numbers. What was never set reads as 0 and takes no memory. */
export class Column {
  #values: Numbers;
  /** Kept apart, since asking arrays of three kinds for their length is slow. */
  #capacity = 256;

  constructor(private readonly Kind: new (length: number) => Numbers = Int32Array) {
    this.#values = new Kind(this.#capacity);
  }

  get(index: number): number {
    return index < this.#capacity ? (this.#values[index] as number) : 0;
  }

  set(index: number, value: number): void {
    if (index >= this.#capacity) {
      if (value === 0) return;
      this.#grow(index);
    }
    this.#values[index] = value;
  }

  /** The system gives memory only to the pages that are written, so a generous step costs less than a second copy. */
  #grow(index: number): void {
    this.#capacity = index * 3;
    const grown = new this.Kind(this.#capacity);
    grown.set(this.#values);
    this.#values = grown;
  }

  /** The first index in `[from, to)` whose value is at least `value`, or `to`. The values must ascend. */
  lowerBound(value: number, from: number, to: number): number {
    let low = from;
    let high = to;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.get(middle) < value) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Inserts into the first `length` values. */
  insert(index: number, value: number, length: number): void {
    this.set(length, 1);
    this.#values.copyWithin(index + 1, index, length);
    this.#values[index] = value;
  }

  remove(index: number, length: number): void {
    this.#values.copyWithin(index, index + 1, length);
  }
}

/** Gives each distinct text a number, with 0 for the empty one. */
export class Words {
  readonly all = [''];
  readonly #numbers = new Map([['', 0]]);

  numberOf(word: string): number {
    let number = this.#numbers.get(word);
    if (number === undefined) {
      number = this.all.push(word) - 1;
      this.#numbers.set(word, number);
    }
    return number;
  }

  find(word: string): number | undefined {
    return this.#numbers.get(word);
  }

  at(number: number): string {
    return this.all[number] ?? '';
  }
}
