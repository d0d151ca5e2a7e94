// One call's attempts: what an answer means, and whether to try again.

import { ApiError, NoAnswer, type TocsinError } from "./errors.js";
import type { Problem } from "./types.js";

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 8000;
const LONGEST_RETRY_AFTER = 60;
const SLOW_MS = 600_000;
// The server takes larger bodies in turns, and 100,000 recipients can need half a minute.
const LARGE_BODY = 128 * 1024;
const PASSING = [429, 500, 502, 503, 504];
const NEVER_SENT = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];
const NOT_TOCSIN = "is the URL that of Tocsin's API, and is Tocsin running?";

export interface Terms {
  fetch: typeof fetch;
  retries: number;
  timeoutMs: number;
  /** Whether the answer may take far longer than the timeout. */
  slow: boolean;
  /** Whether it does no more when it arrives twice. */
  repeatable: boolean;
  parseAs: string;
}

/** The answer, if it is a success. Otherwise it throws. */
export async function attempt(request: Request, terms: Terms): Promise<Response> {
  // Read once, so that each attempt sends the same bytes.
  const body = request.body && (await request.arrayBuffer());
  let maybeDone = false;
  for (let failures = 0; ; failures++) {
    let error: TocsinError, harmless: boolean;
    let asked = 0;
    try {
      const response = await send(request, body, terms);
      const { ok, status } = response;
      if (ok) return understood(response, terms);
      if (request.method === "DELETE" && status === 404 && maybeDone) return new Response(null, { status: 204 });
      const retryAfter = retryAfterOf(response);
      error = new ApiError(await problemOf(response), retryAfter);
      asked = retryAfter ?? 0;
      if (!PASSING.includes(status) || asked > LONGEST_RETRY_AFTER) throw error;
      harmless = status === 429;
    } catch (cause) {
      if (cause instanceof ApiError || cause instanceof NoAnswer) throw cause;
      request.signal.throwIfAborted();
      const code = (cause as { cause?: { code?: string } }).cause?.code ?? "";
      harmless = NEVER_SENT.includes(code);
      error = new NoAnswer(`no answer from Tocsin: ${code || cause}`, maybeDone || !harmless, { cause });
    }
    maybeDone ||= !harmless;
    if (!(harmless || terms.repeatable) || failures >= terms.retries) throw error;
    const wait = Math.min(FIRST_WAIT_MS * 2 ** failures, LONGEST_WAIT_MS) * (0.5 + Math.random() / 2);
    await pause(Math.max(wait, asked * 1000), request.signal);
  }
}

async function send(request: Request, body: ArrayBuffer | null, { fetch, ...terms }: Terms): Promise<Response> {
  const { url, method, headers, signal } = request;
  const patience = terms.slow || (body?.byteLength ?? 0) > LARGE_BODY ? SLOW_MS : terms.timeoutMs;
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(new Error(`timed out after ${patience} ms`)), patience);
  try {
    // A redirect that was followed would turn a POST into a GET, and seem to have worked.
    const options = { method, headers, body, redirect: "manual", cache: "no-store" } as const;
    const response = await fetch(url, { ...options, signal: AbortSignal.any([signal, late.signal]) });
    if (response.ok && terms.parseAs === "stream") return response;
    // An answer that breaks off is a failed attempt too.
    const whole = await response.arrayBuffer();
    return new Response(whole.byteLength ? whole : null, response);
  } finally {
    clearTimeout(timer);
  }
}

function understood(response: Response, { parseAs }: Terms): Response {
  if (parseAs !== "json" || !response.body || response.headers.get("Content-Type")?.includes("json")) return response;
  throw new NoAnswer(`the answer is not JSON: ${NOT_TOCSIN}`, true);
}

async function problemOf(response: Response): Promise<Problem> {
  const { status, statusText, headers } = response;
  if (headers.get("Content-Type")?.startsWith("application/problem+json")) {
    const problem: Problem | null = await response.json().catch(() => null);
    if (problem?.detail) return { ...problem, status };
  }
  const moved = headers.has("Location") ? `it leads to ${headers.get("Location")}: ` : "";
  return { type: "about:blank", title: statusText, status, detail: moved + NOT_TOCSIN, errors: [] };
}

function retryAfterOf({ headers }: Response): number | undefined {
  const value = headers.get("Retry-After") ?? "";
  const seconds = /^\d+$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(seconds, 0);
}

function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  return new Promise((resume, abandon) => {
    const timer = setTimeout(resume, milliseconds);
    signal.onabort = () => {
      clearTimeout(timer);
      abandon(signal.reason);
    };
  });
}
