"""The receiving side. Nothing is ever passed on to a real address."""

from aiosmtpd.smtp import SMTP, Envelope, Session

from tocsin.local.mailbox.store import Store


class Receiver:
    """An aiosmtpd handler."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._to_refuse: list[str] = []

    def refuse_next(self, address: str) -> None:
        self._to_refuse.append(address.casefold())

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if address.casefold() in self._to_refuse:
            self._to_refuse.remove(address.casefold())
            return "451 4.3.0 The local mailbox was told to refuse this message once"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        self._store.add(envelope.rcpt_tos, envelope.original_content or b"")
        return "250 OK"
