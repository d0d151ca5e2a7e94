"""A real HTTP server on loopback that takes webhooks, as an owner's system would."""

import asyncio
import json
from dataclasses import dataclass

import h11
from standardwebhooks import Webhook

from tests.support.ports import kept_port
from tests.support.waiting import eventually


@dataclass
class Received:
    target: str
    headers: dict
    body: bytes
    method: str = "POST"

    @property
    def event(self):
        return json.loads(self.body)

    def verify(self, secret):
        return Webhook(secret).verify(self.body, self.headers)


class Receiver:
    """`async with Receiver() as receiver`. It answers `status`, or with None does not answer."""

    def __init__(self, status=204, tls=None):
        self.status, self.reply, self.headers = status, b"", {}
        self.port = kept_port()
        self.requests = []
        self._writers, self._tls = set(), tls

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def start(self):
        self._server = await asyncio.start_server(
            self._serve, "127.0.0.1", self.port, backlog=512, ssl=self._tls
        )
        self.url = f"{'https' if self._tls else 'http'}://127.0.0.1:{self.port}"

    async def stop(self):
        """Stop listening and cut every connection. `start` listens on the same port again."""
        self._server.close()
        for writer in self._writers:
            writer.close()

    async def answer(self, request):
        """The status, headers and body. With no status it keeps silent, and with 0 hangs up."""
        return self.status, self.headers, self.reply

    async def wait_for(self, count=1):
        await eventually(lambda: len(self.requests) >= count)
        assert len(self.requests) == count
        return self.requests

    async def _serve(self, reader, writer):
        self._writers.add(writer)
        http, body = h11.Connection(h11.SERVER), b""
        while not isinstance(part := http.next_event(), h11.EndOfMessage):
            if part is h11.NEED_DATA:
                http.receive_data(await reader.read(65536))
            elif isinstance(part, h11.Request):
                head = part
            elif isinstance(part, h11.Data):
                body += part.data
            else:
                return
        headers = {name.decode(): value.decode() for name, value in head.headers}
        request = Received(head.target.decode(), headers, body, head.method.decode())
        self.requests.append(request)
        status, more, reply = await self.answer(request)
        if status:
            more = {"Connection": "close", "Location": f"{self.url}/moved"} | more
            lines = [f"HTTP/1.1 {status} -", *(f"{name}: {value}" for name, value in more.items())]
            writer.write("\r\n".join([*lines, "", ""]).encode() + reply)
        if status is not None:
            writer.close()
