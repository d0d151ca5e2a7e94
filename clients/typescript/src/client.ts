import createClient, { type Client, type FetchOptions, type FetchResponse, type ParseAs } from "openapi-fetch";
import type { PathsWithMethod, RequiredKeysOf } from "openapi-typescript-helpers";

import { attempt } from "./attempts.js";
import { Misuse, TocsinError } from "./errors.js";
import type { Accepted, NewEvent, UserToken, paths } from "./types.js";

type Method = "get" | "put" | "post" | "patch" | "delete";
type Post = PathsWithMethod<paths, "post">;

type Init<Operation, As> = FetchOptions<Operation> & { parseAs?: As };
type Answer<Operation extends {}, As> = Extract<
  FetchResponse<Operation, { parseAs: As }, `${string}/${string}`>,
  { data: unknown }
>["data"];

/** Takes a path of the API as its reference writes it, and gives the answer's body. */
export type Call<M extends Method> = <Path extends PathsWithMethod<paths, M>, As extends ParseAs = "json">(
  path: Path,
  // Not a type parameter, as it is in openapi-fetch, since a misspelt field would then pass.
  ...init: RequiredKeysOf<FetchOptions<paths[Path][M]>> extends never
    ? [init?: Init<paths[Path][M], As>]
    : [init: Init<paths[Path][M], As>]
) => Promise<Answer<NonNullable<paths[Path][M]>, As>>;

export interface TocsinOptions {
  /** By default, TOCSIN_URL. */
  url?: string;
  /** By default, TOCSIN_API_KEY. */
  apiKey?: string;
  /** For each attempt. By default, 30 seconds. */
  timeoutMs?: number;
  /** How many attempts may follow the first. By default, 4. */
  retries?: number;
  fetch?: typeof fetch;
}

const KEY_HEADER = "Idempotency-Key";
// An idempotency key makes these safe to repeat.
const KEYED: string[] = ["/v1/notifications", "/v1/hosts/{host_id}/notifications"] satisfies Post[];
// These do no more when they arrive twice, as is so of every other method.
const REPEATABLE: string[] = [
  "/v1/fleet/sync",
  "/v1/notifications/dry-run",
  "/v1/notifications/{notification_id}/users/{user_id}/resolve",
  "/v1/users/{user_id}/erase",
  "/v1/users/{user_id}/inbox/{item}/actions",
  "/v1/users/{user_id}/inbox/{item}/archive",
  "/v1/users/{user_id}/inbox/{item}/read",
  "/v1/users/{user_id}/inbox/{item}/unarchive",
  "/v1/users/{user_id}/inbox/{item}/unread",
  "/v1/users/{user_id}/push-subscriptions",
  "/v1/users/{user_id}/tokens",
] satisfies Post[];
const SLOW: string[] = [
  "/v1/fleet/sync",
  "/v1/notifications/dry-run",
  "/v1/users/import",
  "/v1/users/{user_id}/erase",
  "/v1/users/{user_id}/export",
] satisfies (keyof paths)[];

/** Tocsin's API, for your server. Its key must never reach a browser. */
export class Tocsin {
  readonly #client: Client<paths>;
  readonly #terms;

  constructor({ url, apiKey, timeoutMs = 30_000, retries = 4, fetch }: TocsinOptions = {}) {
    const env = (globalThis as { process?: { env: Record<string, string | undefined> } }).process?.env;
    const baseUrl = (url ?? env?.TOCSIN_URL ?? "").trim();
    const key = (apiKey ?? env?.TOCSIN_API_KEY ?? "").trim();
    if (!/^https?:\/\//i.test(baseUrl) || !URL.canParse(baseUrl)) {
      throw new Misuse("pass a URL such as https://tocsin.example.org, or set TOCSIN_URL");
    }
    if (!key) throw new Misuse("pass an API key, or set TOCSIN_API_KEY: `tocsin keys create` makes one");
    // `fetch` would refuse it later, with the key in its message.
    if (!/^[!-~]+$/.test(key)) throw new Misuse("the API key holds characters that no key has: copy it again");
    this.#client = createClient({ baseUrl, headers: { Authorization: `Bearer ${key}` }, bodySerializer: written });
    this.#terms = { timeoutMs, retries, fetch };
  }

  readonly get: Call<"get"> = this.#calling("get");
  readonly put: Call<"put"> = this.#calling("put");
  readonly post: Call<"post"> = this.#calling("post");
  readonly patch: Call<"patch"> = this.#calling("patch");
  readonly delete: Call<"delete"> = this.#calling("delete");

  /** Posts one event. Retries never make a second. Give your own key to extend that to your own repeats. */
  async notify(event: NewEvent, options: { idempotencyKey?: string; signal?: AbortSignal } = {}): Promise<Accepted> {
    const { idempotencyKey, signal } = options;
    if (idempotencyKey !== undefined && !/^[!-~]([ -~]*[!-~])?$/.test(idempotencyKey)) {
      throw new Misuse("an idempotency key is printable ASCII, with no space at either end");
    }
    return this.post("/v1/notifications", { body: event, headers: { [KEY_HEADER]: idempotencyKey }, signal });
  }

  /** What your token route answers to the browser of the user who is signed in. With `tenant`, it opens only that one's. */
  createToken(user: string | number, within?: { tenant: string | number }): Promise<UserToken> {
    // JSON would drop a tenant that is undefined, and the token would open them all. Null is refused.
    const body = within && { tenant: within.tenant ?? (null as never) };
    return this.post("/v1/users/{user_id}/tokens", { params: { path: { user_id: user as string } }, body });
  }

  // Any: `Call` gives each path its own types, which one function for all paths cannot state.
  #calling(method: Method): any {
    return async (path: string, init: FetchOptions<any> = {}) => {
      checkIds(path, init.params?.path);
      const fetch = (request: Request) => this.#send(request, path, init.parseAs ?? "json");
      return (await this.#client.request(method, path as never, { ...init, fetch } as never)).data;
    };
  }

  async #send(request: Request, path: string, parseAs: string): Promise<Response> {
    const isPost = request.method === "POST";
    const key = isPost && KEYED.includes(path) ? (request.headers.get(KEY_HEADER) ?? crypto.randomUUID()) : undefined;
    if (key !== undefined) request.headers.set(KEY_HEADER, key);
    // With no bound, a later attempt to read all would mark items that came since.
    const isBounded = new URL(request.url).searchParams.has("up_to");
    const repeatable = !isPost || key !== undefined || isBounded || REPEATABLE.includes(path);
    const slow = SLOW.includes(path) || (request.method === "DELETE" && path === "/v1/tenants/{tenant_id}");
    const fetch = this.#terms.fetch ?? globalThis.fetch;
    try {
      return await attempt(request, { ...this.#terms, fetch, repeatable, slow, parseAs });
    } catch (error) {
      if (error instanceof TocsinError) error.idempotencyKey = key;
      throw error;
    }
  }
}

/** An id that is missing, or that a URL resolves, would turn the call into another. */
function checkIds(path: string, ids: Record<string, unknown> = {}): void {
  for (const [, name] of path.matchAll(/\{(\w+)\}/g)) {
    const id = ids[name];
    if (Number.isSafeInteger(id) || (typeof id === "string" && !["", ".", ".."].includes(id))) continue;
    throw new Misuse(`${name} must be an integer, or a text other than "", "." and ".."`);
  }
}

/** A file to import goes as it is. */
function written(body: unknown): unknown {
  if (typeof body === "string" || body instanceof Blob || ArrayBuffer.isView(body)) return body;
  try {
    return JSON.stringify(body);
  } catch (error) {
    throw new Misuse(`the request cannot be written as JSON: ${(error as Error).message}`);
  }
}
