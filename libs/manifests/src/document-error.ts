/** A mistake that makes one document unreadable. It never leaves this library: callers get a `Problem`. */
export class DocumentError extends Error {
  /** Counted from the top of the file. */
  readonly line: number;

  constructor(message: string, line: number) {
    super(message);
    this.line = line;
  }
}
