"""Mends text that cannot be refused. `rules.fields` refuses the same faults in a request."""


def encodable(text: str) -> str:
    """Half of a surrogate pair, which UTF-8 cannot hold, becomes a question mark."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def storable(text: str) -> str:
    """PostgreSQL stores neither NUL nor half of a surrogate pair."""
    return encodable(text.replace("\0", ""))


def shortened(text: str, longest: int) -> str:
    """To so many characters, with the ellipsis."""
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
