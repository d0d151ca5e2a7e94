"""The Jinja environment that runs templates which `syntax.confine` has passed."""

from typing import Any

from jinja2 import StrictUndefined, Undefined, UndefinedError
from jinja2.sandbox import SandboxedEnvironment

from rules.sandbox.budget import STEP, spend
from rules.sandbox.filters import FILTERS, TESTS
from rules.sandbox.operations import subscript


class MissingAttribute(UndefinedError):
    """A filter asked an item for an attribute. The message is its name, which may be data."""


class MeteredEnvironment(SandboxedEnvironment):
    def __init__(self) -> None:
        super().__init__(undefined=StrictUndefined, optimized=False)
        self.globals = {}
        self.filters = dict(FILTERS)
        self.tests = dict(TESTS)

    def call(self, context: Any, operation: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Only our own operations are left to be called, and none needs Jinja's context."""
        kwargs.pop("_loop_vars", None)
        return operation(*args, **kwargs)

    def getitem(self, obj: Any, argument: Any) -> Any:
        """How filters such as `map` and `sort` read an item's attribute."""
        found = subscript(obj, argument, "")
        if isinstance(found, Undefined):
            found = StrictUndefined(hint=str(argument), exc=MissingAttribute)
        spend(2 * STEP + (len(found) if isinstance(found, str) else 0))
        return found
