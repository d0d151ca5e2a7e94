"""Checks a parsed template against what is allowed, and routes its work through `operations`."""

import re
from collections.abc import Callable, Container
from typing import Any, NoReturn

from jinja2 import TemplateSyntaxError, nodes
from jinja2.visitor import NodeTransformer

from rules.sandbox import operations
from rules.sandbox.budget import STEP
from rules.sandbox.filters import FILTERS, TESTS
from rules.sandbox.formats import FORMATS

MAX_PARTS = 2_000
MAX_DEPTH = 40

_ALLOWED = {
    *(nodes.Template, nodes.Output, nodes.TemplateData, nodes.If, nodes.For, nodes.With),
    *(nodes.Assign, nodes.AssignBlock, nodes.Name, nodes.Const, nodes.List, nodes.Tuple),
    *(nodes.Dict, nodes.Pair, nodes.Keyword, nodes.CondExpr, nodes.Filter, nodes.Test, nodes.Call),
    *(nodes.Getattr, nodes.Getitem, nodes.Slice, nodes.Concat, nodes.Compare, nodes.Operand),
    *(nodes.And, nodes.Or, nodes.Not, nodes.Neg, nodes.Pos),
    *(nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv, nodes.Mod),
}
_SPELLINGS: dict[type, str] = {
    nodes.Pow: "**",
    nodes.CallBlock: "call",
    nodes.FilterBlock: "a filter block",
    nodes.FromImport: "import",
    nodes.NSRef: "setting an attribute",
    nodes.Scope: "autoescape",
}
# Filters that are given another filter or a test by name, and where that name stands.
_BY_NAME = {
    "map": (0, "filter", FILTERS),
    "select": (0, "test", TESTS),
    "reject": (0, "test", TESTS),
    "selectattr": (1, "test", TESTS),
    "rejectattr": (1, "test", TESTS),
}
_NAMES_AN_ADDRESS = re.compile(r"(?i)(url|link)('\])?$")


def confine(template: nodes.Template) -> nodes.Template:
    """The same template, with each operation metered. Raises TemplateSyntaxError."""
    if _check(template, depth=0) > MAX_PARTS:
        _refuse(template, f"the template has more than {MAX_PARTS:,} parts")
    _Meter().visit(template)
    return template


def _refuse(node: nodes.Node, cause: str) -> NoReturn:
    raise TemplateSyntaxError(cause, node.lineno or 1)


def _check(node: nodes.Node, depth: int) -> int:
    """Refuse what is not allowed, and count the parts."""
    if depth > MAX_DEPTH:
        _refuse(node, f"the template is nested more than {MAX_DEPTH} deep")
    if type(node) not in _ALLOWED:
        name = _SPELLINGS.get(type(node), type(node).__name__.lower())
        _refuse(node, f"{name} is not allowed")
    if getattr(node, "dyn_args", None) or getattr(node, "dyn_kwargs", None):
        _refuse(node, "unpacking arguments with * is not allowed")
    match node:
        case nodes.For(recursive=True):
            _refuse(node, "a recursive loop is not allowed")
        case nodes.Name(name="self"):
            _refuse(node, "self is a reserved name: write data.self")
        case nodes.Filter(name=name, args=args):
            _check_name(node, "filter", name, FILTERS)
            if name in _BY_NAME:
                at, kind, known = _BY_NAME[name]
                if len(args) > at and isinstance(named := args[at], nodes.Const):
                    _check_name(node, kind, named.value, known)
        case nodes.Test(name=name):
            _check_name(node, "test", name, TESTS)
        case nodes.Call(node=nodes.Getattr(attr=name)):
            _check_name(node, "method", name, operations.METHODS)
        case nodes.Call(node=called):
            _check_name(node, "function", _label(called), {"range"})
        case nodes.Compare(ops=ops) if len(ops) > 1 and {"in", "notin"} & {o.op for o in ops}:
            _refuse(node, "`in` cannot be chained with another comparison")
    return 1 + sum(_check(child, depth + 1) for child in node.iter_child_nodes())


def _check_name(node: nodes.Node, kind: str, name: str, known: Container[str]) -> None:
    if name not in known:
        _refuse(node, f"there is no {kind} named {name!r}")


def _label(node: nodes.Node) -> str:
    """What an error calls an expression. It comes from the source, so it holds nobody's data."""
    match node:
        case nodes.Name(name=name):
            return name
        case nodes.Getattr(node=owner, attr=name):
            return f"{_label(owner)}.{name}"
        case nodes.Getitem(node=owner, arg=nodes.Const(value=key)):
            return f"{_label(owner)}[{key!r}]"
        case nodes.Getitem(node=owner, arg=key):
            return f"{_label(owner)}[{_label(key)}]"
        case nodes.Call(node=called):
            return f"{_label(called)}()"
    return "(...)"


def _is_address(node: nodes.Node) -> bool:
    if isinstance(node, nodes.Filter) and node.name in ("default", "d") and node.node:
        return _is_address(node.node)
    return _NAMES_AN_ADDRESS.search(_label(node)) is not None


def _cost(node: nodes.Node) -> int:
    text = len(node.data) if isinstance(node, nodes.TemplateData) else 0
    return STEP + text + sum(map(_cost, node.iter_child_nodes()))


def _call(operation: Callable[..., Any], *args: nodes.Node, kwargs: Any = ()) -> nodes.Call:
    name = nodes.ImportedName(f"{operations.__name__}.{operation.__name__}")
    return nodes.Call(name, list(args), list(kwargs), None, None)


class _Meter(NodeTransformer):
    """Jinja never evaluates a call while it compiles, so this also stops constant folding."""

    def visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        label = _label(node)
        match node:
            case nodes.Call(node=nodes.Getattr(node=owner, attr=name)):
                given = [owner, nodes.Const(name), *node.args]
                metered = _call(operations.call_method, *given, kwargs=node.kwargs)
            case nodes.Call():
                metered = _call(operations.count_up, *node.args, kwargs=node.kwargs)
            case nodes.Getattr(node=owner, attr=name):
                metered = _call(operations.lookup, owner, nodes.Const(name), nodes.Const(label))
            case nodes.Getitem(node=owner, arg=nodes.Slice() as span):
                bounds = (end or nodes.Const(None) for end in (span.start, span.stop, span.step))
                metered = _call(operations.cut, owner, *bounds)
            case nodes.Getitem(node=owner, arg=key):
                metered = _call(operations.subscript, owner, key, nodes.Const(label))
            case nodes.Concat(nodes=parts):
                metered = _call(operations.concat, *parts)
            case nodes.BinExpr() if not isinstance(node, nodes.And | nodes.Or):
                symbol = nodes.Const(node.operator)
                metered = _call(operations.arithmetic, symbol, node.left, node.right)
            case nodes.Compare(expr=part, ops=[nodes.Operand(op="in" | "notin" as op, expr=whole)]):
                found = self.generic_visit(_call(operations.contains, part, whole))
                found.lineno = node.lineno
                return found if op == "in" else nodes.Not(found, lineno=node.lineno)
            case _:
                return self._meter_parts(node)
        metered.lineno = node.lineno
        return self.generic_visit(metered)

    def _meter_parts(self, node: nodes.Node) -> nodes.Node:
        cost = _cost(node) if isinstance(node, nodes.For) else 0
        # Both are read from the names, which metering turns into calls.
        addresses = list(map(_is_address, node.nodes)) if isinstance(node, nodes.Output) else []
        if isinstance(node, nodes.Filter) and node.name in FORMATS and node.node:
            named: Any = nodes.Keyword("named", nodes.Const(_label(node.node)))
            node.kwargs.append(named)
        self.generic_visit(node)
        match node:
            case nodes.For():
                node.iter = _call(operations.each, node.iter, nodes.Const(cost))
            case nodes.Output():
                for at, part in enumerate(node.nodes):
                    if not isinstance(part, nodes.TemplateData):
                        node.nodes[at] = _call(operations.printed, part, nodes.Const(addresses[at]))
                        node.nodes[at].lineno = part.lineno
            case nodes.Compare() | nodes.Operand():
                node.expr = _call(operations.weighed, node.expr)
            case nodes.Neg() | nodes.Pos():
                node.node = _call(operations.weighed, node.node)
            case nodes.Pair():
                node.key = _call(operations.weighed, node.key)
        return node
