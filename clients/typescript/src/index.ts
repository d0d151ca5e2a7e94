export { type Call, Tocsin, type TocsinOptions } from "./client.js";
export { ApiError, BadSignature, Misuse, NoAnswer, TocsinError } from "./errors.js";
export { verify } from "./signatures.js";
export type * from "./types.js";
