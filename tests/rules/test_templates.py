import traceback
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules import templates
from rules.errors import Invalid
from rules.sandbox.filters import FILTERS, TESTS
from rules.sandbox.operations import METHODS
from rules.templates import check_template, variables_of

SECRET = "ada@example.org"
VARIABLES = {
    "who": "Bo & <Al>'s",
    "user": {"name": "Ada Lovelace", "email": SECRET, "language": None},
    "data": {"items": ["tea", "jam"], "total": 1234.5},
    "rows": [{"id": n, "name": f"Row {n}", "kind": "ab"[n % 2], "ok": n < 2} for n in range(500)],
    "big": "word " * 13_000,
    "nothing": None,
}


def render(source, variables):
    return "".join(templates.render(source, variables))


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("{{ who }} replied", "Bo & <Al>'s replied"),
        ("{{ user.name.split()[0] }} {{ user['name'][-8:] | upper }}", "Ada LOVELACE"),
        ("{{ data.items | join(', ') }} {{ data.items() | length }}", "tea, jam 2"),
        ("[{{ nothing }}{{ nothing ~ '' }}{{ nothing | upper }}{{ '%s' % nothing }}]", "[]"),
        ("{{ gone | default('a') }}{{ gone.too | d('b') }}{{ nothing | default('c') }}", "abc"),
        ("{% if gone is defined %}a{% elif 'tea' in data.items %}b{% endif %}", "b"),
        ("{{ 'a' if 1 < 2 < 3 }}{{ 'b' if 'x' not in who }}{{ 'c' if nothing }}", "ab"),
        ("{% set a, b = 7, 2 %}{{ a * b - a // b + a % b }} {{ '-' * b }} {{ -a }}", "12 -- -7"),
        ("{% set x %}a{{ 1 }}{% endset %}{% with y = x %}{{ y }}{% endwith %}", "a1"),
        ("{{ '%.2f' | format(data.total) }} {{ '{:,.1f}'.format(data.total) }}", "1234.50 1,234.5"),
        ("{% for n in range(3) %}{{ loop.index }}{{ loop.cycle('a', 'b') }}{% endfor %}", "1a2b3a"),
        ("{% for k, v in {'a': 1}.items() if v %}{{ k }}={{ v }}{% endfor %}", "a=1"),
        ("{{ rows | selectattr('ok') | map(attribute='name') | join('/') }}", "Row 0/Row 1"),
        ("{% for g in rows | groupby('kind') %}{{ g.list | length }}{% endfor %}", "250250"),
        ("{{ (rows | sort(attribute='id') | last).id }} {{ rows | sum('id') }}", "499 124750"),
        ("{{ big | replace('word', 'w') | title | truncate(9) }}", "W W W..."),
        ("{{ '<b>a b</b>' | striptags | urlencode }} {{ 2.55 | round(1, 'floor') }}", "a%20b 2.5"),
    ],
)
def test_ordinary_templates_work(source, text):
    assert render(source, VARIABLES) == text


def test_a_list_of_hundreds_and_the_largest_data_fit_the_budget():
    source = """{{ big }}{% for row in rows | sort(attribute='name') %}
        {{ loop.index }}/{{ rows | length }} {{ row.name | trim | upper }}
        {% if row.kind == 'a' and row.id is even %}({{ row.id * 2 }}){% endif %}{% endfor %}"""
    assert "500/500 ROW 99" in render(source, VARIABLES)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("a\n{{ gone }}", "line 2: missing variable: 'gone'"),
        ("{% if gone %}{% endif %}", "'gone'"),
        ("{{ [gone] }}", "'gone'"),
        ("{{ gone | int }}", "'gone'"),
        ("{{ gone.split() }}", "'gone'"),
        ("{{ user.phone }}", "'user.phone'"),
        ("{{ user.items }}", "'user.items'"),
        ("{{ who.__class__ }}", "'who.__class__'"),
        ("{{ data[user.email] }}", "'data[user.email]'"),
        ("{{ rows | join(attribute='size') }}", "no attribute 'size'"),
        ("{{ rows | join(attribute=user.email[:11]) }}", "no attribute that"),
        ("{{ rows | map(user.email) }}", "does not suit"),
        ("{{ user.email | filesizeformat }}", "does not suit"),
        ("{{ user.language.upper() }}", "upper() cannot be used on an empty value"),
        ("{{ '{0.__class__}'.format(who) }}", "plain fields"),
        ("{{ 1 / 0 }}", "division by zero"),
    ],
)
def test_failure_names_its_cause_and_quotes_no_value(source, cause):
    with pytest.raises(Invalid) as refusal:
        render(source, VARIABLES)
    assert cause in refusal.value.detail
    assert SECRET[:11] not in "".join(traceback.format_exception(refusal.value))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("a\n{{ who ", "line 2"),
        ("{% if x %}{{ x | shout }}{% endif %}", "no filter named 'shout'"),
        ("{{ x | map('center', 9) }}", "no filter named 'center'"),
        ("{{ x is callable }}", "no test named 'callable'"),
        ("{{ 9 ** 9 ** 9 }}", "** is not allowed"),
        ("{{ lipsum(9) }}", "no function named 'lipsum'"),
        ("{{ 'a'.ljust(9) }}", "no method named 'ljust'"),
        ("{{ x.append(1) }}", "no method named 'append'"),
        ("{% macro a() %}{{ a() }}{% endmacro %}", "macro is not allowed"),
        ("{% include 'a' %}", "include is not allowed"),
        ("{% for a in b recursive %}{% endfor %}", "recursive"),
        ("{{ self }}", "data.self"),
        ("{{ x | d(a=1, a=2) }}", "repeated"),
        ("{{ " + "(" * 999 + " }}", "nested"),
        ("{{ a" + "|d" * 50 + " }}", "nested"),
        ("{{a}}" * 2001, "2,000 parts"),
        ("{{ " + "9" * 5000 + " }}", "too long"),
        ("a" * 16_001, "16,000"),
        ("a\0", "NUL"),
    ],
    ids=lambda text: repr(text[:30]),
)
def test_bad_template_is_refused_when_saved(source, cause):
    with pytest.raises(Invalid) as refusal:
        check_template(source)
    assert cause in refusal.value.detail


GREEDY = [
    "{% for a in rows %}{% for b in rows %}{% for c in rows %}" + "{% endfor %}" * 3,
    "{% for a in rows %}{{ big }}{% endfor %}",
    "{% for a in big %}" + "x" * 9000 + "{% endfor %}",
    "{{ big * 4 }}",
    "{{ 'a' * 999999999 }}",
    "{{ 999999999 * [[]] }}",
    "{{ range(999999999) }}",
    "{% set a = big %}" + "{% set a = a ~ a %}" * 40,
    "{% set a = [1] %}" + "{% set a = a + a %}" * 40,
    "{% set a = 99 %}" + "{% set a = a * a %}" * 40,
    "{% set a = big %}" + "{% set a %}{{ a }}{{ a }}{% endset %}" * 40,
    *(
        "{% set a, b = 1, 1 %}" + "{% set a, b = (a, a), (b, b) %}" * 40 + use
        for use in ("{{ a }}", "{{ a == b }}", "{{ {a: 1} }}", "{{ data[a] }}", "{{ [a, b]|max }}")
    ),
    "{{ '%999999999s' % 1 }}",
    "{{ '%*s' | format(999999999, 1) }}",
    "{{ ('%(a)s' * 9999) | format(a=big) }}",
    "{{ '{:{}}'.format(1, 999999999) }}",
    "{{ ('{0}' * 9999).format(big) }}",
    "{{ big | replace('', big) }}",
    "{{ big.join(big) }}",
    "{{ rows | join(big) }}",
    "{{ rows | map('replace', '', big) }}",
    "{{ rows | groupby('gone', default=big) }}",
    "{{ [[big]] | sort(attribute='0,' * 9999 ~ '0') }}",
    "{{ big.rsplit(big[:30000] ~ 'x') }}",
    "{{ ([[1]] * 9999) | sum(start=[]) }}",
    "{{ 1 | round(-999999999) }}",
    "{{ big | round(9, 'ceil') }}",
    "{{ '%999999999d' is even }}",
]


@pytest.mark.parametrize("source", GREEDY, ids=lambda source: source[-40:])
def test_greedy_template_is_stopped_in_little_memory(source):
    check_template(source)
    tracemalloc.start()
    try:
        with pytest.raises(Invalid):
            render(source, VARIABLES)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_constants_are_not_worked_out_when_a_template_is_saved():
    source = "{{ 'a' * 999999999999 }}{% if 'a' * 999999999999 %}{{ who }}{% endif %}"
    assert variables_of(source) == {"who"}


def test_text_can_always_be_stored():
    assert render("{{ a }}{{ '\\x00' }}", {"a": "é\0\ud800😀"}) == "é\ufffd😀"


def test_variables_are_the_names_that_the_template_does_not_set():
    source = "{% set a = b %}{% for c in range(d) %}{{ a }}{{ c }}{{ user.name }}{% endfor %}"
    assert variables_of(source) == {"b", "d", "user"}


def combined(inner):
    def of(pattern, names):
        return st.builds(pattern.format, inner, st.sampled_from(sorted(names)), inner)

    return st.one_of(
        of("({} {} {})", ["+", "*", "%", "~", "in", "==", "or"]),
        of("({}|{})", FILTERS),
        of("({}|{}({}))", FILTERS),
        of("({} is {})", filter(str.isalpha, TESTS)),
        of("({}).{}({})", METHODS),
    )


LEAVES = st.sampled_from([*VARIABLES, "gone", "user.email", "999999999", "-1", "'%s'"])
FRAGMENTS = st.sampled_from(
    ["{{", "}}", "{%", "%}", "if ", "for ", "set ", "who", *"[]():,.|'=1 \\"]
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.recursive(LEAVES, combined, max_leaves=4).map("{{{{ {} }}}}".format)
    | st.lists(FRAGMENTS).map("".join)
)
def test_any_template_gives_text_or_a_refusal_without_values(source):
    try:
        text = render(source, VARIABLES)
    except Invalid as refusal:
        assert SECRET not in refusal.detail
    else:
        assert len(text) <= 200_000
        assert render(source, VARIABLES) == text
