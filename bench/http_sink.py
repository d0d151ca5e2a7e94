"""Says yes as Slack, Twilio and a push service do, at little cost: `http_sink.py PORT DELAY`.

`GET /count/N` answers only once N messages have been accepted. Nothing under `/hung` is answered.
"""

import asyncio
import re
import sys
from collections import defaultdict
from typing import Any

import uvloop

_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)
_REPLY = b"HTTP/1.1 %d -\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%b"


def _reply(status: int, body: bytes) -> bytes:
    return _REPLY % (status, len(body), body)


class Sink:
    def __init__(self, delay: float) -> None:
        self.delay, self.count = delay, 0
        self.waiting: dict[int, list[Any]] = defaultdict(list)

    def accept(self, transport: Any, path: bytes) -> None:
        self.count += 1
        if path.endswith(b"chat.postMessage"):
            transport.write(_reply(200, b'{"ok":true,"channel":"D1","ts":"1.%06d"}' % self.count))
        else:
            transport.write(_reply(201, b'{"sid":"SM%032d","status":"queued"}' % self.count))
        for watcher in self.waiting.pop(self.count, ()):
            watcher.write(_reply(200, b"%d" % self.count))


class Session(asyncio.Protocol):
    def __init__(self, sink: Sink) -> None:
        self.sink, self.buffer = sink, b""

    def connection_made(self, transport: Any) -> None:
        self.transport = transport

    def data_received(self, data: bytes) -> None:
        self.buffer += data
        head, end, body = self.buffer.partition(b"\r\n\r\n")
        if not end or ((length := _LENGTH.search(head)) and len(body) < int(length[1])):
            return
        self.buffer, path, sink = b"", head.split(b" ", 2)[1], self.sink
        if path.startswith(b"/count/"):
            if (awaited := int(path.removeprefix(b"/count/"))) > sink.count:
                sink.waiting[awaited].append(self.transport)
            else:
                self.transport.write(_reply(200, b"%d" % sink.count))
        elif not path.startswith(b"/hung"):
            asyncio.get_running_loop().call_later(sink.delay, sink.accept, self.transport, path)


async def main(port: int, delay: float) -> None:
    sink = Sink(delay)
    loop = asyncio.get_running_loop()
    await (await loop.create_server(lambda: Session(sink), "127.0.0.1", port)).serve_forever()


if __name__ == "__main__":
    uvloop.run(main(int(sys.argv[1]), float(sys.argv[2])))
