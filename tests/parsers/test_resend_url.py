"""Opening an adapter connects to nothing."""

from urllib.parse import urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from channels.email.adapters import open_adapter
from rules.errors import Invalid

KEYS = st.text("aZ9_-", max_size=6).map("re_Secret{}".format)


@settings(max_examples=8)
@given(KEYS, st.sampled_from(["resend", " RESEND"]), st.sampled_from(["", "/"]), st.booleans())
async def test_the_key_is_read_back_in_its_own_case(key, scheme, slash, escaped):
    typed = "".join(f"%{ord(letter):02X}" for letter in key) if escaped else key
    query = urlencode({"timeout": 5, "api_url": "http://127.0.0.1:1/"})
    adapter = open_adapter(f"{scheme}://{typed}{slash}?{query}")
    await adapter.aclose()
    assert adapter.secrets == (key,)


@settings(max_examples=40)
@given(KEYS, st.sampled_from([*"@:/#?[] ł", "%0A", "?timeout=", "?api_url="]), KEYS)
def test_anything_but_one_key_is_refused_without_being_quoted(key, slip, more):
    with pytest.raises(Invalid) as refusal:
        open_adapter(f"resend://{key}{slip}{more}")
    assert "secret" not in str(refusal.value).lower()
