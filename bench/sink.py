"""An SMTP server on loopback that costs far less than any sender.

Run it as `sink.py PORT DELAY_SECONDS [PIPELINING]`. The last is what it offers after EHLO.
Two verbs of its own answer only once something has happened: `XCOUNT N` when N messages have been
accepted, and `XNEXT ADDRESS` when the next one for that address has been.
"""

import asyncio
import sys
from collections import defaultdict
from typing import Any

import uvloop


class Sink:
    def __init__(self, delay: float, offers: list[str]) -> None:
        self.delay = delay
        *lines, last = "sink", *offers
        self.greeting = "".join(
            [*(f"250-{line}\r\n" for line in lines), f"250 {last}\r\n"]
        ).encode()
        self.count = 0
        self.waiting: dict[int | bytes, list[Any]] = defaultdict(list)

    def accept(self, transport: Any, address: bytes) -> None:
        self.count += 1
        transport.write(b"250 ok\r\n")
        for awaited in (self.count, address):
            for watcher in self.waiting.pop(awaited, ()):
                watcher.write(b"250 %d\r\n" % self.count)


class Session(asyncio.Protocol):
    def __init__(self, sink: Sink) -> None:
        self.sink = sink
        self.buffer = self.address = b""
        self.in_data = False

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        transport.write(b"220 sink\r\n")

    def data_received(self, data: bytes) -> None:
        self.buffer += data
        replies = b""
        while (end := b"\r\n.\r\n" if self.in_data else b"\r\n") in self.buffer:
            line, _, self.buffer = self.buffer.partition(end)
            if not self.in_data:
                replies += self.command(*line.partition(b" ")[::2])
                continue
            self.in_data = False
            if delay := self.sink.delay:
                loop = asyncio.get_running_loop()
                loop.call_later(delay, self.sink.accept, self.transport, self.address)
            else:
                self.sink.accept(self.transport, self.address)
        if replies:
            self.transport.write(replies)
        if self.in_data:
            # Only a message's end matters, and a file makes one long.
            self.buffer = self.buffer[-4:]

    def command(self, verb: bytes, rest: bytes) -> bytes:
        verb, reply = verb.upper(), b"250 ok\r\n"
        if verb == b"RCPT":
            self.address = rest.partition(b"<")[2].partition(b">")[0]
        elif verb == b"EHLO":
            reply = self.sink.greeting
        elif verb == b"DATA":
            self.in_data, reply = True, b"354 go\r\n"
        elif verb == b"QUIT":
            reply = b"221 bye\r\n"
        elif verb == b"XNEXT" or (verb == b"XCOUNT" and int(rest) > self.sink.count):
            self.sink.waiting[rest if verb == b"XNEXT" else int(rest)].append(self.transport)
            reply = b""
        elif verb == b"XCOUNT":
            reply = b"250 %d\r\n" % self.sink.count
        return reply


async def main(port: int, delay: float, offers: list[str]) -> None:
    sink = Sink(delay, offers)
    loop = asyncio.get_running_loop()
    await (await loop.create_server(lambda: Session(sink), "127.0.0.1", port)).serve_forever()


if __name__ == "__main__":
    uvloop.run(main(int(sys.argv[1]), float(sys.argv[2]), sys.argv[3:]))
