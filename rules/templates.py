"""Users' templates: Jinja that gives text, within a fixed budget."""

import re
from collections.abc import Mapping
from functools import lru_cache
from traceback import walk_tb
from typing import Any

from jinja2 import Template, TemplateSyntaxError, UndefinedError, meta, nodes

from rules.errors import Invalid
from rules.fields import UNSTORABLE
from rules.rich.values import mark
from rules.sandbox import budget
from rules.sandbox.environment import MeteredEnvironment, MissingAttribute
from rules.sandbox.formats import Conventions, conventions
from rules.sandbox.syntax import confine

MAX_SOURCE = 16_000
MAX_OUTPUT = 200_000

_ENGLISH = Conventions()
_ENVIRONMENT = MeteredEnvironment()
_UNDEFINED_PATH = re.compile(r"'(\w+)[\w.]*' is undefined")


class MissingVariable(Invalid):
    """It is named outright, as `order.total` is, so no other value had a part in the failure."""


def check_template(source: str, longest: int = MAX_SOURCE) -> None:
    """Refuse a template that is broken, too large, or uses what is not allowed."""
    if len(source) > longest:
        raise Invalid(f"the template is longer than {longest:,} characters")
    _compile(source)


@lru_cache(maxsize=1024)
def variables_of(source: str) -> frozenset[str]:
    """The top-level names that a template reads."""
    _compile(source)
    return frozenset(meta.find_undeclared_variables(_parse(source)))


def skeleton_of(source: str) -> str:
    """The own text of all its branches, with a mark for each value."""
    parts = (part for output in _parse(source).find_all(nodes.Output) for part in output.nodes)
    return "".join(part.data if isinstance(part, nodes.TemplateData) else mark(0) for part in parts)


def render(source: str, variables: Mapping[str, Any], reader: Conventions = _ENGLISH) -> list[str]:
    """The text in pieces, not escaped. Each that the template printed is a `Value`.

    Variables are JSON values, and no error quotes one.
    """
    template = _compile(source)
    token = budget.remaining.set([budget.LIMIT])
    conventions.set(reader)
    try:
        pieces = list(template.generate(variables))
    except Invalid:
        raise
    except Exception as error:
        # Not chained: Python's own messages quote values, and tracebacks get logged.
        path = _UNDEFINED_PATH.fullmatch(str(error)) if isinstance(error, UndefinedError) else None
        is_given = path and path[1] in variables_of(source) and not path[0].startswith("'user.data")
        raise (MissingVariable if is_given else Invalid)(_explain(error, source)) from None
    finally:
        budget.remaining.reset(token)
    if sum(map(len, pieces)) > MAX_OUTPUT:
        raise Invalid(f"the template gives more than {MAX_OUTPUT:,} characters")
    return pieces


def _parse(source: str) -> nodes.Template:
    tree = confine(_ENVIRONMENT.parse(source))
    tree.set_environment(_ENVIRONMENT)
    return tree


@lru_cache(maxsize=1024)
def _compile(source: str) -> Template:
    if UNSTORABLE.search(source):
        raise Invalid("the template holds a NUL character or half of a surrogate pair")
    try:
        return _ENVIRONMENT.from_string(_parse(source))
    except TemplateSyntaxError as error:
        hint = ": outside a comment, write { # with a space" if "comment" in str(error) else ""
        raise Invalid(f"template line {error.lineno}: {error.message}{hint}") from None
    except RecursionError:
        raise Invalid("the template is nested too deep") from None
    except SyntaxError as error:
        raise Invalid(f"the template cannot be compiled: {error.msg}") from None
    except ValueError:
        raise Invalid("the template holds a number that is too long") from None


def _explain(error: Exception, source: str) -> str:
    match error:
        case MissingAttribute():
            name = repr(str(error)) if str(error) in source else "that a filter asks for"
            cause = f"an item has no attribute {name}"
        case UndefinedError():
            cause = f"missing variable: {error}"
        case ZeroDivisionError():
            cause = "division by zero"
        case OverflowError():
            cause = "a number is too large"
        case _:
            cause = f"a value does not suit what is done with it ({type(error).__name__})"
    frames = walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == "<template>"]
    return f"template line {lines[-1]}: {cause}" if lines else cause
