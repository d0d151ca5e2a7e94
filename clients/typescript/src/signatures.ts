import { Webhook, WebhookVerificationError } from "standardwebhooks";

import { BadSignature, Misuse } from "./errors.js";

/**
 * Checks that an access check or a webhook came from Tocsin within five minutes, and gives its JSON.
 * `body` must be as it arrived, not parsed and written again.
 */
export function verify<Message = unknown>(
  secret: string | undefined,
  headers: Headers | Record<string, string | string[] | undefined>,
  body: string | Uint8Array,
): Message {
  if (typeof body !== "string" && !ArrayBuffer.isView(body)) {
    throw new Misuse("pass the body as the text or bytes that arrived, before any JSON parser");
  }
  const all: [string, unknown][] = Symbol.iterator in headers ? [...(headers as Headers)] : Object.entries(headers);
  const given = all.map(([name, value]) => [name.toLowerCase(), String(value ?? "")]);
  try {
    return webhookOf(secret).verify(body, Object.fromEntries(given)) as Message;
  } catch (error) {
    throw error instanceof WebhookVerificationError ? new BadSignature(error.message) : error;
  }
}

function webhookOf(secret = ""): Webhook {
  try {
    return new Webhook(secret);
  } catch {
    throw new Misuse("the secret must be whsec_ and then base64, as Tocsin gave it");
  }
}
