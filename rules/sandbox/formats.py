"""Dates, times, numbers, money and plurals, as the reader writes them. Babel knows how."""

import re
from collections.abc import Callable
from contextvars import ContextVar
from datetime import UTC, date, datetime, time, tzinfo
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from typing import Any, NamedTuple

from babel import Locale, UnknownLocaleError, dates, numbers

from rules.errors import Invalid
from rules.sandbox.budget import spend, spend_on
from rules.sandbox.operations import show
from rules.sandbox.optional import Absent

_PRICE = 1000
_STYLES = ("short", "medium", "long", "full")
_LONGEST_PATTERN = 60
_MOST_DIGITS = 20
_PLURAL_FORMS = ("zero", "one", "two", "few", "many", "other")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_TIME_OF_DAY = re.compile(r"\d\d:\d\d(:\d\d(\.\d+)?)?")
_MOMENT = "2030-05-17T09:00:00Z"


class Conventions(NamedTuple):
    # The reader's.
    language: str = "en"
    zone: tzinfo = UTC
    # The template's, for which its plural forms were written.
    grammar: str = "en"


conventions: ContextVar[Conventions] = ContextVar("conventions")


class BadValue(Invalid):
    """A filter cannot read a value. `name` is what the template calls it, if it has a name."""

    def __init__(self, name: str, fault: str) -> None:
        self.name = "" if name.startswith("(") else name
        super().__init__(f"{self.name or 'a value'} {fault}")


def _date(value: Any, format: str = "medium", *, named: str = "") -> str:
    day = _day(value, named) if _is(_DAY, value) else _moment(value, named, "2030-05-17")
    _refuse_fields(format, "HhKkmsaZzvVxXO", "date has no time or zone: use the filter datetime")
    return _written(dates.format_date, day, format, _locale())


def _time(value: Any, format: str = "short", *, named: str = "") -> str:
    at = _time_of_day(value, named) if _is(_TIME_OF_DAY, value) else _moment(value, named, "09:00")
    if isinstance(at, time):
        _refuse_fields(format, "ZzvVxXO", "a time of day has no zone to name: give a moment")
        format = "medium" if format in ("long", "full") else format
    return _written(dates.format_time, at, format, _locale())


def _datetime(value: Any, format: str | None = None, *, named: str = "") -> str:
    return _written(_date_and_time, _moment(value, named), format, _locale())


def _date_and_time(at: datetime, format: str | None, locale: Locale) -> str:
    """Babel's own would give seconds, which no style but the two longest has a use for."""
    if format not in (None, "short", "medium"):
        return dates.format_datetime(at, str(format), locale=locale)
    style = format or "medium"
    day, clock = dates.format_date(at, style, locale), dates.format_time(at, "short", locale=locale)
    return str(locale.datetime_formats[style]).replace("'", "").format(clock, day)


def _number(value: Any, digits: int | None = None, *, named: str = "") -> str:
    amount, locale = _amount(value, named), _locale()
    if digits is None:
        return numbers.format_decimal(amount, locale=locale)
    if type(digits) is not int or not 0 <= digits <= 6:
        raise Invalid("number takes from 0 to 6 digits after the point")
    whole = locale.decimal_formats[None].pattern.partition(".")[0]
    return numbers.format_decimal(
        _rounded(amount, digits), f"{whole}.{'0' * digits}".rstrip("."), locale
    )


def _currency(value: Any, code: Any, *, named: str = "") -> str:
    code = show(code).upper()
    if code not in Locale("en").currencies:
        raise Invalid("currency takes an ISO 4217 code such as EUR")
    amount = _rounded(_amount(value, named), numbers.get_currency_precision(code))
    return numbers.format_currency(amount, code, locale=_locale())


def _plural(value: Any, *, named: str = "", **forms: Any) -> str:
    if "other" not in forms or not forms.keys() <= set(_PLURAL_FORMS):
        raise Invalid(f"plural takes `other`, and any of {', '.join(_PLURAL_FORMS[:-1])}")
    count = _amount(value, named)
    # JSON's 1.0 is one. People write `zero` also in languages whose grammar has no such form.
    form = _locale_of(conventions.get().grammar).plural_form(count.normalize() + 0)
    words = show(forms.get("zero" if count == 0 and "zero" in forms else form, forms["other"]))
    spend(words.count("#") * _MOST_DIGITS)
    return words.replace("#", numbers.format_decimal(count, locale=_locale()))


def _is(shape: re.Pattern[str], value: Any) -> bool:
    return isinstance(value, str) and shape.fullmatch(value) is not None


def _day(text: str, named: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise BadValue(named, "is no day of the calendar") from None


def _time_of_day(text: str, named: str) -> time:
    try:
        return time.fromisoformat(text)
    except ValueError:
        raise BadValue(named, "is no time of day") from None


def _moment(value: Any, named: str, other_form: str = "") -> datetime:
    """In the reader's zone."""
    try:
        is_seconds = type(value) in (int, float)
        at = datetime.fromtimestamp(value, UTC) if is_seconds else datetime.fromisoformat(value)
        if at.tzinfo:
            return at.astimezone(conventions.get().zone)
    except (TypeError, ValueError, OverflowError, OSError):
        forms = " or ".join(filter(None, [other_form, _MOMENT]))
        raise BadValue(named, f"is not a date or time: write it as {forms}") from None
    raise BadValue(named, f"has no offset, so it could be any zone's time: write it as {_MOMENT}")


def _amount(value: Any, named: str) -> Decimal:
    try:
        amount = Decimal(str(value)) if type(value) in (int, float, str) else None
    except (InvalidOperation, ValueError):
        amount = None
    if amount is None or not amount.is_finite():
        raise BadValue(named, "is not a number: write it as 1234.5")
    if amount and abs(amount.adjusted()) > _MOST_DIGITS:
        raise BadValue(named, f"has more than {_MOST_DIGITS} digits")
    return amount or Decimal(0)


def _rounded(amount: Decimal, digits: int) -> Decimal:
    """Halves go up, as on a bill. Babel's would go to the even digit. Zero gets no sign."""
    return amount.quantize(Decimal(10) ** -digits, "ROUND_HALF_UP") + 0


def _refuse_fields(format: Any, letters: str, cause: str) -> None:
    fields = re.sub(r"'[^']*'", "", format) if isinstance(format, str) else ""
    if format not in _STYLES and "%" not in fields and set(fields) & set(letters):
        raise Invalid(cause)


def _written(write: Callable[..., str], when: date | time, format: Any, locale: Locale) -> str:
    if format is not None and not (isinstance(format, str) and len(format) <= _LONGEST_PATTERN):
        raise Invalid(_BAD_FORMAT)
    if format and "%" in format:
        raise Invalid(_BAD_FORMAT)
    if "w" not in (format or ""):
        _refuse_fields(format, "YD", "in a CLDR pattern the year is y and the day is d")
    try:
        return write(when, format, locale=locale)
    except (KeyError, ValueError, AttributeError):
        raise Invalid(_BAD_FORMAT) from None


_BAD_FORMAT = f"a format is {', '.join(_STYLES)}, or a CLDR pattern such as d MMM y"


def _locale() -> Locale:
    reader = conventions.get()
    return _locale_of(reader.language, reader.grammar)


@lru_cache(maxsize=512)
def _locale_of(*tags: str) -> Locale:
    """The first that Babel has, with or without its region."""
    for tag in tags:
        for form in (tag, tag.rpartition("-")[0], tag.partition("-")[0]):
            try:
                return Locale.parse(form, sep="-")
            except (UnknownLocaleError, ValueError):
                continue
    return Locale("en")


def _blank_for_none(write: Callable[..., str]) -> Callable[..., str]:
    def written(value: Any, *args: Any, **kwargs: Any) -> str:
        spend(_PRICE)
        spend_on(value, printing=True)
        return "" if value is None or isinstance(value, Absent) else write(value, *args, **kwargs)

    return written


FORMATS = {
    write.__name__.removeprefix("_"): _blank_for_none(write)
    for write in (_date, _time, _datetime, _number, _currency, _plural)
}
