"""The bytes of a session that is open: commands out, and replies in the order that they came.

aiosmtplib opens the session, but drops a reply that arrives before it is awaited, so commands
could not be sent ahead through it. Its transport is handed to asyncio's streams.
"""

import asyncio
import re

from aiosmtplib import SMTP, SMTPException, SMTPResponse, SMTPServerDisconnected

_PIECE = 256 * 1024
_LONGEST_REPLY = 32 * 1024
_LINE = re.compile(rb"(\d{3})(?:(-)|\s)\s*(.*)", re.DOTALL)


class Wire:
    """A line that is lost, however that shows, raises SMTPServerDisconnected."""

    def __init__(self, client: SMTP) -> None:
        transport = client.transport
        if transport is None:
            raise SMTPServerDisconnected("Connection lost")
        self._reader = asyncio.StreamReader(_LONGEST_REPLY)
        protocol = asyncio.StreamReaderProtocol(self._reader)
        transport.set_protocol(protocol)
        protocol.connection_made(transport)
        loop = asyncio.get_running_loop()
        self._writer = asyncio.StreamWriter(transport, protocol, self._reader, loop)  # type: ignore[arg-type]

    def write(self, data: bytes) -> None:
        if self._writer.is_closing():
            raise SMTPServerDisconnected("Connection lost")
        self._writer.write(data)

    async def stream(self, data: bytes) -> None:
        """By pieces, since TLS would otherwise hold a copy of a whole file for each connection."""
        for start in range(0, len(data), _PIECE):
            self.write(data[start : start + _PIECE])
            try:
                await self._writer.drain()
            except OSError as error:
                raise SMTPServerDisconnected("Connection lost") from error

    async def reply(self) -> SMTPResponse:
        texts, size = [], 0
        while size < _LONGEST_REPLY:
            try:
                line = await self._reader.readuntil()
            except (OSError, asyncio.IncompleteReadError) as error:
                raise SMTPServerDisconnected("Connection lost") from error
            except asyncio.LimitOverrunError:
                break
            if not (parts := _LINE.match(line)):
                raise SMTPException("its reply is not SMTP")
            texts.append(parts[3].rstrip())
            if not parts[2]:
                return SMTPResponse(int(parts[1]), b"\n".join(texts).decode(errors="replace"))
            size += len(line)
        raise SMTPException("its reply is too long")

    def quit(self) -> None:
        if not self._writer.is_closing():
            self._writer.write(b"QUIT\r\n")
        self._writer.close()

    def abort(self) -> None:
        """A plain close would go on sending what is buffered, to a server that may never read."""
        self._writer.transport.abort()
