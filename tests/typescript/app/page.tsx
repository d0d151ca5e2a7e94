// An application's own inbox, on the hook.

import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import { useInbox } from "tocsin-client/react";

const root = document.getElementById("root")!;

function Inbox() {
  const [thread, setThread] = useState<string | null>(null);
  const [{ items, unread, justArchived }, inbox] = useInbox({
    url: root.dataset.tocsin!,
    getToken: async () => (await fetch("/token")).json(),
    type: ["comment"],
    readGroup: thread,
  });
  return (
    <>
      <output>{unread}</output>
      <button onClick={() => setThread("thread-7")}>Open the thread</button>
      {justArchived && <button onClick={() => inbox.unarchive(justArchived)}>Undo</button>}
      <ul>
        {items?.map((item) => (
          <li key={item.id}>
            {item.title} <button onClick={() => inbox.archive(item)}>Archive</button>
          </li>
        ))}
      </ul>
    </>
  );
}

function App() {
  const [signedIn, setSignedIn] = useState(true);
  return (
    <StrictMode>
      {signedIn && <Inbox />}
      <button onClick={() => setSignedIn(false)}>Sign out</button>
    </StrictMode>
  );
}

createRoot(root).render(<App />);
