"""A type's sample data, with stand-ins of the kinds that its templates need."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from jinja2 import Environment, nodes

from rules.content import SampleReader
from rules.errors import Invalid
from rules.events import Event
from rules.ids import new_id
from rules.templates import variables_of
from rules.types import TypeSpec

SAMPLE_URL = "https://example.org/"

# What every template is given, whatever the event's data.
_BUILT_IN = {"data", "actor", "url", "group", "user", "via", "tenant"}
_COUNT = 3
_TAKEN_BY = {
    **dict.fromkeys(("date", "time", "datetime"), "2030-05-17T09:00:00Z"),
    **dict.fromkeys(("number", "currency", "round", "abs", "float"), 1234.5),
    **dict.fromkeys(("plural", "int", "filesizeformat"), _COUNT),
}
_OF_LISTS = {"join", "first", "last", "map", "sum", "max", "min", "groupby"}
_KEEP_A_LIST = {"list", "sort", "reverse", "unique", "select", "reject", "selectattr", "rejectattr"}
_OF_OBJECTS = {"items", "keys", "values", "dictsort", "get"}
_NAMES_AN_ADDRESS = re.compile(r"(?i)(url|link)$")


def _text_for(name: str) -> str:
    return SAMPLE_URL if _NAMES_AN_ADDRESS.search(name) else f"Sample {name}"


def is_plain_text(name: str, value: object) -> bool:
    """Whether it is the stand-in of a name that the templates only print."""
    return value == _text_for(name)


@dataclass
class _Shape:
    """What the templates do with one value."""

    scalar: Any = None
    fields: dict[str, "_Shape"] = field(default_factory=dict)
    item: "_Shape | None" = None
    # How often it is read, and how often only to see whether it is true.
    reads: int = 0
    tests: int = 0

    def part(self, key: object) -> "_Shape":
        if isinstance(key, str):
            return self.fields.setdefault(key, _Shape())
        self.item = self.item or _Shape()
        return self.item

    def read(self) -> "_Shape":
        self.reads += 1
        return self

    def sample(self, name: str) -> Any:
        if self.fields:
            return {key: shape.sample(key) for key, shape in self.fields.items()}
        if self.item:
            return [self.item.sample(name)] * 2
        return self.scalar or 0 < self.tests == self.reads or _text_for(name)


def _follow(node: nodes.Node | None, names: dict[str, _Shape], data: _Shape) -> _Shape:
    """The shape of an expression, with what it asks of its values noted in `data`."""

    def follow(inner: nodes.Node | None) -> _Shape:
        return _follow(inner, names, data)

    followed = "iter"
    match node:
        case nodes.Name(name=name):
            return (names.get(name) or data.part(name)).read()
        case nodes.Call(node=nodes.Getattr(node=owner, attr=name), args=args):
            return _through(name, follow(owner), args, list(map(follow, args)))
        case nodes.Filter(node=owner, name=name, args=args, kwargs=kwargs):
            shape = _through(name, follow(owner), args, list(map(follow, args)))
            for keyword in kwargs:
                follow(keyword.value)
            return shape
        case nodes.Getattr(node=owner, attr=key):
            return follow(owner).part(key).read()
        case nodes.Getitem(node=owner, arg=nodes.Const(value=index)):
            return follow(owner).part(index).read()
        case nodes.For(target=target, iter=listed):
            each = follow(listed).part(0)
            names = names | {name.name: _Shape() for name in target.find_all(nodes.Name)}
            names |= {target.name: each} if isinstance(target, nodes.Name) else {}
        case nodes.If(test=test) | nodes.CondExpr(test=test):
            for condition in _conditions(test):
                follow(condition).tests += 1
            followed = "test"
        case nodes.Assign(target=nodes.Name(name=name), node=value):
            names[name] = follow(value)
            return _Shape()
        case nodes.Mul() | nodes.Div() | nodes.FloorDiv() | nodes.Sub() | nodes.Add():
            # These signs join and repeat texts too, but then one is usually written out.
            parts = [follow(node.left), follow(node.right)]
            if not any(isinstance(part.value, str) for part in node.find_all(nodes.Const)):
                for part in parts:
                    part.scalar = part.scalar or _COUNT
            return _Shape()
        case nodes.Compare(expr=value, ops=[nodes.Operand(expr=nodes.Const(value=int()))]):
            shape = follow(value)
            shape.scalar = shape.scalar or _COUNT
            return _Shape()
    for child in node.iter_child_nodes(exclude=(followed,)) if node else ():
        follow(child)
    return _Shape()


def _conditions(test: nodes.Node) -> Iterator[nodes.Node]:
    if isinstance(test, nodes.And | nodes.Or | nodes.Not):
        for part in test.iter_child_nodes():
            yield from _conditions(part)
    else:
        yield test


def _through(name: str, value: _Shape, args: list[nodes.Expr], given: list[_Shape]) -> _Shape:
    """The shape of what a filter or a method gives."""
    if name in _TAKEN_BY:
        value.scalar = value.scalar or _TAKEN_BY[name]
        if name == "currency" and given:
            given[0].scalar = "EUR"
    elif name in _OF_OBJECTS:
        key = args[0].value if args and isinstance(args[0], nodes.Const) else "key"
        value.part(str(key))
    elif name in _OF_LISTS:
        each = value.part(0)
        return each if name in ("first", "last") else _Shape()
    return value if name in ("default", "d", *_KEEP_A_LIST) else _Shape()


def stand_ins(spec: TypeSpec) -> dict[str, Any]:
    """A value for each name in `data` that the templates read, in the order of first use."""
    data, read = _Shape(), set[str]()
    texts = (text for template in spec.templates.values() for text in template.sources)
    for source in (*texts, *spec.links.values()):
        # A stored template that this release refuses must still open in the editor.
        with suppress(Invalid):
            read |= variables_of(source)
            tree = Environment().parse(source)
            own = {name.name for name in tree.find_all(nodes.Name) if name.ctx != "load"}
            names = {name: _Shape() for name in {"loop", "range", *_BUILT_IN, *(own - read)}}
            _follow(tree, names | {"data": data}, data)
    return {name: shape.sample(name) for name, shape in data.fields.items()}


def completed(spec: TypeSpec, typed: dict[str, Any]) -> dict[str, Any]:
    """With a stand-in for each name that it lacks, at any depth of objects."""
    return _over(stand_ins(spec), typed)


def _over(made_up: dict[str, Any], typed: dict[str, Any]) -> dict[str, Any]:
    merged = made_up | typed
    for name in made_up.keys() & typed.keys():
        if isinstance(made_up[name], dict) and isinstance(typed[name], dict):
            merged[name] = _over(made_up[name], typed[name])
        # A stand-in text that was left as it was gives way once a template needs, say, a date.
        elif is_plain_text(name, typed[name]):
            merged[name] = made_up[name]
    return merged


def sample_data(spec: TypeSpec) -> dict[str, Any]:
    return completed(spec, spec.sample or {})


def sample_deadline(spec: TypeSpec, now: datetime) -> datetime | None:
    """For a type whose events must each give one."""
    asking = spec.acknowledge
    if asking and asking.remind_every and not asking.within:
        # Far enough off to be of use a while later, and near enough to need few reminders.
        return now + min(max(asking.remind_every, timedelta(days=1)), 50 * asking.remind_every)
    return None


def sample_event(key: str, spec: TypeSpec, now: datetime) -> Event:
    within = spec.acknowledge and spec.acknowledge.within
    deadline = now + within if within else sample_deadline(spec, now)
    return Event(
        new_id(),
        key,
        spec,
        sample_data(spec),
        SAMPLE_URL,
        None,
        None,
        now,
        deadline,
        tenant="sample",
        tenant_name="Sample tenant",
    )


def sample_reader(spec: TypeSpec, language: str) -> SampleReader:
    """Sample data may hold `{"user": {"data": …}}`, since no event's data can stand for `user`."""
    match spec.sample:
        case {"user": {"data": dict(data)}}:
            return SampleReader(language, data=data)
    return SampleReader(language)
