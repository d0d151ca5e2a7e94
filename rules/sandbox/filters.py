"""The filters and tests that a template may use: Jinja's own, behind their price."""

from collections.abc import Callable, Iterator, Sized
from functools import wraps
from typing import Any

from jinja2 import Environment, Undefined, pass_environment
from jinja2.filters import FILTERS as JINJA_FILTERS
from jinja2.filters import do_round, do_striptags, make_attrgetter
from jinja2.tests import TESTS as JINJA_TESTS

from rules.errors import Invalid
from rules.rich.markdown import MOST_MARKUP, as_typed, markup_in, others_markdown
from rules.sandbox import operations
from rules.sandbox.budget import STEP, spend, spend_on
from rules.sandbox.formats import FORMATS
from rules.sandbox.operations import show, storable
from rules.sandbox.optional import Absent

Function = Callable[..., Any]
_CALL = 4 * STEP


def _priced(function: Function, price: Callable[[Any, list[Any]], Any]) -> Function:
    """`price` pays for a value and the other arguments, and returns the value to use."""
    # Jinja passes some filters its environment or context ahead of the value.
    at = int(hasattr(function, "jinja_pass_arg"))

    @wraps(function)
    def priced(*args: Any, **kwargs: Any) -> Any:
        spend(_CALL)
        value = price(args[at], [*args[at + 1 :], *kwargs.values()])
        result = function(*args[:at], value, *args[at + 1 :], **kwargs)
        # Lazy results would do their work later, unpaid.
        return list(result) if isinstance(result, Iterator) else result

    return priced


def _glance(value: Any, options: list[Any]) -> Any:
    return value


def _read(value: Any, options: list[Any]) -> Any:
    spend(4 * spend_on([value, options]))
    return value


def _text(value: Any, options: list[Any]) -> str:
    spend_on(options)
    return show(value)


def _words(value: Any, options: list[Any]) -> str:
    text = show(value)
    spend(len(text) * STEP)
    return text


def _parsed(value: Any, options: list[Any]) -> str:
    text = storable(show(value))
    spend(4 * len(text) + (20 + min(markup_in(text), MOST_MARKUP)) * 16 * STEP)
    return text


def _members(value: Any, options: list[Any]) -> Any:
    spend(len(value) * (STEP + spend_on(options)))
    return value


def _compared(value: Any, options: list[Any]) -> Any:
    spend(len(value) * STEP + spend_on(value))
    return _members(value, options)


def _hashed(value: Any, options: list[Any]) -> Any:
    # Numbers can be chosen so that every hash collides.
    spend(len(value) ** 2 // 4)
    return _compared(value, options)


def _summed(value: Any, options: list[Any]) -> Any:
    if any(isinstance(option, list | tuple) for option in options):
        raise Invalid("sum adds numbers only")
    return _compared(value, options)


def _quoted(value: Any, options: list[Any]) -> Any:
    if isinstance(value, Sized) and not isinstance(value, str):
        spend(len(value) * 8 * STEP)
    spend(spend_on(value, printing=True) * STEP)
    return "" if value is None else value


def _default(value: Any, default_value: Any = "", boolean: bool = False) -> Any:
    """Unlike Jinja's, it also replaces None: that is what an unset name or actor is."""
    missing = value is None or isinstance(value, Undefined) or (boolean and not value)
    return default_value if missing else value


def _format(pattern: str, *args: Any, **kwargs: Any) -> str:
    return operations.percent_format(pattern, kwargs or args)


@pass_environment
def _join(environment: Environment, values: Any, d: str = "", attribute: Any = None) -> str:
    if attribute is not None:
        values = list(map(make_attrgetter(environment, attribute), values))
    return operations.join(d, values)


def _round(value: float, precision: int = 0, method: Any = "common") -> float:
    if abs(precision) > 20:
        raise Invalid("round takes a precision of at most 20")
    # Jinja multiplies the value by a power of ten, which would repeat a text or a list.
    return do_round(+value, precision, method)


def _striptags(text: str) -> str:
    # The rest of the text is copied once for each tag.
    spend(text.count("<") * len(text) // 128)
    return do_striptags(text)


def _trim(text: str, chars: str | None = None) -> str:
    operations.spend_on_search(text, chars)
    return text.strip(chars)


def _is_divisible(value: int, num: int) -> bool:
    return bool(operations.arithmetic("%", abs(value), num) == 0)


def _table(functions: dict[str, Any], prices: dict[Function, str]) -> dict[str, Function]:
    return {
        name: _priced(functions[name], price)
        for price, names in prices.items()
        for name in names.split()
    }


FILTERS = (
    _table(
        {
            **JINJA_FILTERS,
            "d": _default,
            "default": _default,
            "format": _format,
            "join": _join,
            "markdown": others_markdown,
            "replace": operations.replace,
            "round": _round,
            "striptags": _striptags,
            "trim": _trim,
            "urlize": as_typed,
        },
        {
            _glance: "count d default first last length replace",
            _read: "abs filesizeformat float int round",
            _text: "capitalize format lower string trim truncate upper",
            _words: "striptags title wordcount",
            _members: "items join list map reject rejectattr reverse select selectattr",
            _compared: "dictsort groupby max min sort",
            _hashed: "unique",
            _summed: "sum",
            _quoted: "urlencode",
            _parsed: "markdown urlize",
        },
    )
    | FORMATS
)

TESTS = _table(
    {
        **JINJA_TESTS,
        "none": lambda value: value is None or isinstance(value, Absent),
        "divisibleby": _is_divisible,
        "even": lambda value: _is_divisible(value, 2),
        "odd": lambda value: not _is_divisible(value, 2),
        "in": operations.contains,
    },
    {
        _glance: "boolean defined divisibleby even false float in integer iterable mapping none "
        "number odd sequence string true undefined",
        _read: "!= < <= == > >= eq equalto ge greaterthan gt le lessthan lt ne",
        _text: "lower upper",
    },
)
