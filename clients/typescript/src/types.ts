// Short names for what schema.ts has. `make typescript-types` writes that file.

import type { components } from "./schema.js";

export type { components, operations, paths } from "./schema.js";

/** Every request's and answer's shape, by its name in the API reference. */
export type Schemas = components["schemas"];

export type NewEvent = Schemas["NewEvent"];
export type Accepted = Schemas["Accepted"];
export type Problem = Schemas["Problem"];
export type Tenant = Schemas["TenantOut"];
export type UserToken = Schemas["UserToken"];
export type Inbox = Schemas["Inbox"];
export type InboxItem = Schemas["InboxItem"];
export type Preference = Schemas["Preference"];
export type UserTopic = Schemas["UserTopic"];
export type Choice = Schemas["Choice"];
