"""A proxy on loopback before the test's own API, which fails in the ways that real ones do."""

import asyncio
from urllib.parse import urlsplit

LOSE_REPLY = "lose the reply"


def answer(status, body="", **headers):
    lines = [f"{name.replace('_', '-')}: {value}" for name, value in headers.items()]
    head = [f"HTTP/1.1 {status} X", "connection: close", f"content-length: {len(body)}", *lines]
    return "\r\n".join([*head, "", body]).encode()


class Flaky:
    """Each connection meets the next of `faults`: LOSE_REPLY or an `answer`. Later ones pass."""

    def __init__(self, url, *faults):
        self._port, self._faults = urlsplit(url).port, list(faults)
        self.arrivals = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()

    async def _serve(self, reader, writer):
        self.arrivals.append(asyncio.get_running_loop().time())
        fault = self._faults.pop(0) if self._faults else None
        if isinstance(fault, bytes):
            await reader.readuntil(b"\r\n\r\n")
            writer.write(fault)
            await reader.read()
        else:
            replies, requests = await asyncio.open_connection("127.0.0.1", self._port)
            sending = asyncio.create_task(_copy(reader, requests))
            await (replies.read(1) if fault == LOSE_REPLY else _copy(replies, writer))
            sending.cancel()
        writer.close()


async def _copy(reader, writer):
    try:
        while data := await reader.read(65536):
            writer.write(data)
    finally:
        writer.close()
