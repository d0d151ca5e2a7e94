import pytest
from tocsin_agent.errors import AgentError
from tocsin_agent.urls import belongs_to, server_url


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (" HTTPS://Tocsin.Example:443/ \n", "https://tocsin.example"),
        ("https://example.com:8443/Tocsin/", "https://example.com:8443/Tocsin"),
        ("http://localhost:8000", "http://localhost:8000"),
        ("http://[::1]:8000/", "http://[::1]:8000"),
    ],
)
def test_a_server_url_has_one_spelling(typed, expected):
    assert server_url(typed) == expected


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("http://example.com", "must use https"),
        ("http://127.0.0.1.example.com", "must use https"),
        ("example.com", "must look like"),
        ("https://example.com:port", "must look like"),
        ("https://ada:password@example.com", "must look like"),
        ("https://example.com/?a=1", "must look like"),
    ],
)
def test_an_unsafe_or_malformed_server_url_is_refused(typed, cause):
    with pytest.raises(AgentError, match=cause):
        server_url(typed)


@pytest.mark.parametrize(
    ("url", "ours"),
    [
        ("https://example.com/tocsin/device/t", True),
        ("https://EXAMPLE.com:443/tocsin/device/t", True),
        ("http://example.com/tocsin/device/t", False),
        ("https://example.com:444/tocsin/device/t", False),
        ("https://example.com.invalid/tocsin/device/t", False),
        ("https://example.com/tocsin2/device/t", False),
        ("https://example.com/tocsin/../other", False),
        ("https://example.com/tocsin/%2E%2e/other", False),
        ("https://example.com/tocsin/.\t./other", False),
        ("https://other.invalid\\@example.com/tocsin/", False),
        ("file:///tocsin/page.html", False),
        ("https://[", False),
    ],
)
def test_only_pages_under_the_server_url_are_its_own(url, ours):
    assert belongs_to("https://example.com/tocsin", url) is ours
