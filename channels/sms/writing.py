"""What a text message says."""

from dataclasses import replace
from urllib.parse import quote, urlsplit

from channels.base import Channel
from channels.letters import Letter, Notice
from channels.sending import Content, DoesNotFit
from channels.sms.fitting import fitted, joined
from channels.sms.segments import is_gsm, segments
from channels.sms.spelling import LINK, unaccented
from channels.wording import say
from channels.wording.times import moment
from rules.zones import zone_of

DEFAULT_SEGMENTS = 3
# Twilio takes 1,600 characters.
MOST_SEGMENTS = 10
_HERE = "\0"


def write(channel: Channel, letter: Letter) -> Content:
    if not letter.notices:
        title, body = channel.words(replace(letter, brand=replace(letter.brand, name=_HERE)))
        title = _around(title, letter.brand.name, thrifty=True)
        return _content(title, joined(title, unaccented(body)), {})

    notice = letter.notices[0]
    urls = dict.fromkeys([notice.url] if notice.url else [], "")
    urls |= {button.url: f"{button.label}: " for button in notice.buttons if button.url}
    links = {url: label + _in_ascii(url) for url, label in urls.items()}
    in_body = {link.rstrip(".,)") for link in LINK.findall(notice.body)}
    others = [line for url, line in links.items() if url not in in_body]
    # Where the sender's own text is cheap to send, Tocsin's words must not make it dear.
    thrifty = is_gsm(joined(notice.title, notice.body, *others))
    title, answer = _own_words(channel, letter, notice, letter.language, thrifty)
    if thrifty and not is_gsm(joined(title, answer)):
        title, answer = _own_words(channel, letter, notice, "en", thrifty)

    most = notice.options.get(channel.name, {}).get("max_segments", DEFAULT_SEGMENTS)
    whole = joined(title, notice.body, *others, answer)
    text: str | None = whole
    if (needed := segments(whole)) > most:
        words = "\n".join(filter(None, [title, notice.body]))
        text = None if letter.transactional else fitted(words, [*links.values()], answer, most)
    if text is None:
        why = (
            "A transactional message is never cut"
            if letter.transactional
            else "Its link needs the room"
        )
        raise DoesNotFit(
            f"It takes {needed} segments, and its type allows {most}. {why}:"
            f" shorten it, or raise `channels.{channel.name}.max_segments`."
        )
    notes = {} if text == whole else {"cut_from_segments": needed}
    expiry = {"expires_at": notice.expires_at.isoformat()} if notice.expires_at else {}
    return _content(title, text, {**notes, **expiry})


def _content(title: str, text: str, more: dict[str, object]) -> Content:
    payload = {"encoding": "GSM-7" if is_gsm(text) else "UCS-2", **more}
    return Content(title, text, payload, units=segments(text))


def _own_words(
    channel: Channel, letter: Letter, notice: Notice, language: str, thrifty: bool
) -> tuple[str, str]:
    """The title, which may say that it is a reminder, and the line that asks for an answer."""
    marked = replace(notice, title=notice.title and _HERE)
    title, _ = channel.words(replace(letter, language=language, notices=[marked]))
    title = _around(title, notice.title, thrifty=thrifty)
    if not notice.answer_url:
        return title, ""
    setup, user = channel.setup, letter.user
    line = say(language, "sms.answer", link=_HERE)
    if notice.deadline:
        zone = zone_of(user.time_zone, user.language, setup.settings.language_zones)
        deadline = moment(notice.deadline.astimezone(zone), language, style="medium")
        line = say(language, "sms.answer_by", deadline=deadline, link=_HERE)
    return title, _around(line, setup.links.answer(letter.link_handle, letter.id), thrifty=thrifty)


def _around(ours: str, theirs: str, *, thrifty: bool) -> str:
    return theirs.join(unaccented(part) if thrifty else part for part in ours.split(_HERE))


def _in_ascii(url: str) -> str:
    """So that a letter in its path does not decide how the whole message is encoded."""
    host = urlsplit(url).netloc
    scheme, _, rest = url.partition(host) if host else ("", "", url)
    return scheme + host + quote(rest, safe="!#$%&'()*+,/:;=?@[]")
