"use client";

import { useEffect, useMemo, useRef, useSyncExternalStore } from "react";

import { type InboxOptions, type InboxState, InboxStore } from "./inbox.js";

export type * from "./inbox.js";

export type UseInboxOptions = InboxOptions & {
  /** False while the list is out of view, so that only the count is kept fresh. */
  watch?: boolean;
  /** Marked as read when the component mounts, and whenever this changes. */
  readGroup?: string | null;
};

/** One user's live inbox, and the store that changes it. */
export function useInbox(options: UseInboxOptions): [InboxState, InboxStore] {
  const { url, token, tokenUrl, getToken, type, tenant, watch = true, readGroup } = options;
  // A component makes a new function at each render, which must not start anything afresh.
  const latest = useRef(getToken);
  useEffect(() => {
    latest.current = getToken;
  });
  const store = useMemo(
    () => new InboxStore({ url, token, tokenUrl, type, tenant, getToken: getToken && (() => latest.current?.() ?? null) }),
    [url, token, tokenUrl, Boolean(getToken), String(type ?? ""), tenant],
  );

  useEffect(() => {
    store.start();
    return () => store.stop();
  }, [store]);
  useEffect(() => store.watch(watch), [store, watch]);

  // Not again for each new token: the page does not show the events that came since.
  const hasSource = Boolean(token || tokenUrl || getToken);
  useEffect(() => {
    if (readGroup && hasSource) store.readGroup(readGroup);
  }, [readGroup, hasSource]);

  const snapshot = () => store.state;
  return [useSyncExternalStore(store.subscribe, snapshot, snapshot), store];
}
