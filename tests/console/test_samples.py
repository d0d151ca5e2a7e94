import pytest

from api.console.samples import completed, stand_ins
from rules.templates import render
from rules.types import TypeSpec


def spec_of(title):
    return TypeSpec.model_validate({"templates": {"en": {"title": title}}})


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{{ who }} {{ data['a-b'] }}", "Sample who Sample a-b"),
        ("{{ due | date }} {{ due | time('HH:mm') }}", "May 17, 2030 09:00"),
        ("{{ due | default(none) | date }}", "May 17, 2030"),
        ("{% set at = data.due %}{{ at | date }}", "May 17, 2030"),
        ("{{ n | number }} {{ bill.sum | currency(bill.code) }}", "1,234.5 €1,234.50"),
        ("{{ n | plural(one='# ' ~ thing, other='# of ' ~ things) }}", "3 of Sample things"),
        ("{{ (cents / 100) | currency('EUR') }}{% if n > 1 %}!{% endif %}", "€0.03!"),
        ("{% for l in lines %}{{ loop.index }}={{ l.sum | number }} {% endfor %}", "1=1,234.5 2="),
        ("{% for k, v in extra.items() %}{{ k }}{% endfor %} {{ tags | join('+') }}", "key Sample"),
        ("{{ 'Hi ' + who }} {{ log_url }}", "Hi Sample who https://example.org/"),
    ],
)
def test_made_up_data_suits_what_a_template_does_with_it(source, expected):
    data = stand_ins(spec_of(source))
    assert "".join(render(source, data | {"data": data})).startswith(expected)


def test_a_stand_in_text_gives_way_to_a_date_and_a_typed_value_does_not():
    data = completed(spec_of("{{ a | date }}{{ b | date }}"), {"a": "Sample a", "b": "soon"})
    assert data == {"a": "2030-05-17T09:00:00Z", "b": "soon"}


def test_a_name_that_is_only_tested_is_a_switch():
    source = "{% if not paid and a.on or note %}{{ note }}{% endif %}{{ 1 if b | d(false) else 2 }}"
    expected = {"paid": True, "a": {"on": True}, "note": "Sample note", "b": True}
    assert stand_ins(spec_of(source)) == expected
