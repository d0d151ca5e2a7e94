import json
from datetime import UTC, datetime, timedelta, timezone

from hypothesis import given, settings
from hypothesis import strategies as st

from tocsin.cli.documents import parse
from tocsin.cli.events import _data, _instant, _listed

quick = settings(max_examples=30)
NAMES = st.text("ab_-9ł", min_size=1, max_size=5)
TEXT = st.text('a ={}@",\nł', max_size=8)
OFFSETS = st.integers(-12 * 60, 14 * 60).map(lambda minutes: timezone(timedelta(minutes=minutes)))


@quick
@given(st.lists(st.text("a,@ł", min_size=1, max_size=5), min_size=1, max_size=4))
def test_user_ids_are_read_back_with_their_commas(ids):
    escaped = [id_.replace(",", "\\,") for id_ in ids]
    for separator in (", ", "\r\n"):
        assert _listed([separator.join(escaped)], "none") == ids


@quick
@given(NAMES, TEXT)
def test_data_reads_the_same_as_a_pair_as_json_and_as_yaml(name, text):
    document = json.dumps({name: text})
    assert _data(f"{name}={text}") == _data(document) == {name: text}
    assert parse(document, "yaml", "a file") == {name: text}


@quick
@given(st.integers(0, 2**32), OFFSETS, st.sampled_from("T "))
def test_a_time_with_an_offset_names_the_same_instant(seconds, offset, separator):
    typed = datetime.fromtimestamp(seconds, offset).isoformat(separator)
    assert _instant(typed, "--send-at") == datetime.fromtimestamp(seconds, UTC).isoformat()
