export { InboxStore } from "../../../api/element/store.js";
export type { Failure, InboxFilter, InboxOptions, InboxState, Trouble } from "../../../api/element/store.js";
export type { Choice, InboxItem, Preference, UserTopic } from "./types.js";
