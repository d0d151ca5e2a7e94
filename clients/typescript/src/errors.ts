import type { Problem } from "./types.js";

/** Everything that the client throws is one, but for the reason of your own abort signal. */
export class TocsinError extends Error {
  override name = "TocsinError";
  /** Of a failed `notify`. Sending the event again with this key cannot make a second one. */
  idempotencyKey?: string;
}

/** An argument or setting that cannot be sent. No request was made. */
export class Misuse extends TocsinError {
  override name = "Misuse";
}

/** A request that Tocsin did not sign, or signed too long ago. */
export class BadSignature extends TocsinError {
  override name = "BadSignature";
}

/** Nothing usable came back. With `maybeDone`, the server may have acted all the same. */
export class NoAnswer extends TocsinError {
  override name = "NoAnswer";

  constructor(
    message: string,
    readonly maybeDone: boolean,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The server, or a proxy before it, answered with an error. */
export class ApiError extends TocsinError {
  override name = "ApiError";
  readonly status: number;

  constructor(
    readonly problem: Problem,
    /** In seconds. */
    readonly retryAfter?: number,
  ) {
    super(`${problem.status} ${problem.title}: ${problem.detail}`);
    this.status = problem.status;
  }
}
