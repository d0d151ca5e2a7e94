// An application's server, with the packed package. test_package.py gives it its surroundings.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

import { ApiError, BadSignature, Misuse, NoAnswer, Tocsin, verify } from "tocsin-client";
import { type InboxState, InboxStore } from "tocsin-client/inbox";

const { TOCSIN_URL, LOSES_REPLIES, LOSES_A_DELETE, LOSES_A_POST, BUSY, NOT_TOCSIN, DOWN } = process.env as Record<string, string>;
const tocsin = new Tocsin();
const user = (user_id: string) => ({ params: { path: { user_id } } });
const event = { type: "comment", to: ["a/b?"], data: { who: "Bo" } };

const hooks = createServer().listen(0, "127.0.0.1");
await once(hooks, "listening");
const hookUrl = `http://127.0.0.1:${(hooks.address() as AddressInfo).port}`;
const { secret } = await tocsin.post("/v1/webhooks", { body: { url: hookUrl, events: ["notification.read"] } });

// Calls, their types and their errors.
const saved = await tocsin.put("/v1/users/{user_id}", { ...user("a/b?"), body: { name: "Zoë" } });
assert.deepEqual([saved.id, saved.name], ["a/b?", "Zoë"]);
await tocsin.post("/v1/users/import", { body: "id\ncy\n", headers: { "Content-Type": "text/csv" } });
assert.equal((await tocsin.get("/v1/users/{user_id}", user("cy"))).id, "cy");
// @ts-expect-error: an event has no such field.
await assert.rejects(tocsin.notify({ ...event, tpoic: "staff" }), (error: ApiError) => {
  assert.deepEqual([error.status, error.problem.errors?.[0].field], [422, "tpoic"]);
  return error instanceof ApiError;
});
// @ts-expect-error: a profile has no such field.
await assert.rejects(tocsin.put("/v1/users/{user_id}", { ...user("cy"), body: { nmae: "Cy" } }), ApiError);
// @ts-expect-error: there is no such path.
await assert.rejects(tocsin.get("/v1/people"), { status: 404 });
// @ts-expect-error: the path needs an id.
await assert.rejects(tocsin.delete("/v1/users/{user_id}"), Misuse);
await assert.rejects(tocsin.delete("/v1/users/{user_id}", user("..")), Misuse);
await assert.rejects(tocsin.notify(event, { idempotencyKey: "" }), Misuse);
assert.throws(() => new Tocsin({ apiKey: "tk_a\nb" }), Misuse);

// Retries.
const sent = await new Tocsin({ url: LOSES_REPLIES }).notify(event);
await new Tocsin({ url: LOSES_A_DELETE }).delete("/v1/users/{user_id}", user("cy"));
const unrepeatable = new Tocsin({ url: LOSES_A_POST }).post("/v1/users/{user_id}/inbox/read-all", user("ada"));
await assert.rejects(unrepeatable, { name: "NoAnswer", maybeDone: true });
const busy = new Tocsin({ url: BUSY });
await busy.post("/v1/users/{user_id}/inbox/read-all", user("ada"));
const wrong = new Tocsin({ url: NOT_TOCSIN });
await assert.rejects(wrong.notify(event), NoAnswer);
await assert.rejects(wrong.notify(event), /308.*leads to/);
await assert.rejects(wrong.notify(event, { idempotencyKey: "mine" }), { status: 503, retryAfter: 3600, idempotencyKey: "mine" });
await assert.rejects(new Tocsin({ url: DOWN, retries: 0 }).createToken(1), { maybeDone: false });
const silent = new Tocsin({ url: hookUrl, timeoutMs: 50, retries: 0 });
await assert.rejects(silent.createToken(1), /timed out/);
await assert.rejects(silent.notify(event, { signal: AbortSignal.abort() }), { name: "AbortError" });

// A tenant's token is bound to it, and one that was never set opens nothing.
await tocsin.put("/v1/tenants/{tenant_id}", { params: { path: { tenant_id: "acme" } }, body: { name: "Acme" } });
const bound = new Tocsin({ url: TOCSIN_URL, apiKey: (await tocsin.createToken("a/b?", { tenant: "acme" })).token });
assert.deepEqual((await bound.get("/v1/users/{user_id}/inbox", { params: { path: { user_id: "me" } } })).items, []);
await assert.rejects(tocsin.createToken("a/b?", { tenant: undefined as never }), { status: 422 });

// The store, with no page.
const store = new InboxStore({ url: TOCSIN_URL, getToken: () => tocsin.createToken("a/b?") });
const until = (holds: (state: InboxState) => unknown) =>
  new Promise<void>((done) => store.subscribe(() => holds(store.state) && done()));
const filled = until(({ items }) => items?.length);
store.start();
store.watch(true);
await filled;
const [item] = store.state.items!;
assert.deepEqual([item.notification_id, item.title], [sent.id, "Bo replied"]);
const hooked = new Promise<{ headers: Record<string, string>; body: Buffer }>((done) =>
  hooks.on("request", async (request, response) => {
    if (request.url !== "/") return;
    const body = await buffer(request);
    assert.equal(verify<{ type: string }>(secret, request.headers, body).type, "notification.read");
    response.end(() => done({ headers: request.headers as Record<string, string>, body }));
  }),
);
assert.equal(await store.markRead(item), true);
store.stop();

// Signatures.
const { headers, body } = await hooked;
assert.deepEqual(verify(secret, new Headers(headers), body.toString()), JSON.parse(body.toString()));
const old = createHmac("sha256", Buffer.from(secret.slice("whsec_".length), "base64"));
const stale = { "webhook-timestamp": "1000", "webhook-signature": `v1,${old.update(`${headers["webhook-id"]}.1000.${body}`).digest("base64")}` };
assert.throws(() => verify(secret, { ...headers, ...stale }, body), BadSignature);
assert.throws(() => verify(secret, headers, `${body} `), BadSignature);
assert.throws(() => verify(secret, {}, body), BadSignature);
assert.throws(() => verify(undefined, headers, body), Misuse);
assert.throws(() => verify(secret, headers, JSON.parse(body.toString())), Misuse);

hooks.close().closeAllConnections();
