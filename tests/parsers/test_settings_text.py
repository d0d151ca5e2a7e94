import json
from contextlib import suppress
from urllib.parse import quote

from hypothesis import example, given, settings
from hypothesis import strategies as st
from psycopg.conninfo import conninfo_to_dict
from tocsin_agent.errors import AgentError
from tocsin_agent.urls import belongs_to, server_url

from channels.email.headers import Sender, one_line, parse_sender
from channels.email.smtp_url import parse_smtp_url
from config.database import parse_database_url
from config.parsing import parse_list, parse_mapping, parse_origin
from rules.errors import Invalid

quick = settings(max_examples=40)
WORDS = st.text("abzł09/_.:-", min_size=1, max_size=8)
SPACES = st.sampled_from(["", " ", "\t", "\n"])
PASSWORDS = st.text("ab@/:?#%[] &=+ł", min_size=1, max_size=10)
URL_PARTS = ["/", ":", "@", "?", "#", "[", "]", "%", "..", "443", "::1", "localhost", "A.org", " "]
URL_TAILS = st.lists(st.sampled_from(URL_PARTS), max_size=5).map("".join)


@quick
@given(st.lists(WORDS, min_size=1, max_size=4), SPACES)
def test_a_list_reads_the_same_with_commas_or_as_json(words, space):
    assert parse_list(space + f"{space},{space}".join(words) + ",") == words
    assert parse_list(space + json.dumps(words, indent=space or None)) == words


@quick
@given(st.dictionaries(WORDS, WORDS, max_size=4), SPACES)
def test_a_mapping_reads_the_same_with_commas_or_as_json(pairs, space):
    assert parse_mapping(",".join(f"{k}{space}={space}{v}" for k, v in pairs.items())) == pairs
    assert parse_mapping(space + json.dumps(pairs)) == pairs


@quick
@given(st.sampled_from(["https://", "HTTP://a.org", "https://Żuk.pl"]), URL_TAILS)
def test_an_origin_is_refused_or_has_one_spelling_and_no_path(start, tail):
    try:
        origin = parse_origin(start + tail)
    except ValueError:
        return
    assert parse_origin(origin) == origin == origin.lower()
    assert not set(origin.partition("://")[2]) & set("/?#@")


@quick
@given(PASSWORDS, st.sampled_from(["postgres", "PostgreSQL", "postgresql+psycopg"]))
def test_an_encoded_password_is_read_back_from_a_database_or_smtp_url(password, scheme):
    login = f"ada:{quote(password, safe='')}@localhost:2525"
    assert conninfo_to_dict(parse_database_url(f"{scheme}://{login}/db"))["password"] == password
    server = parse_smtp_url(f"smtp://{login}")
    assert (server.password, server.host, server.port) == (password, "localhost", 2525)


@quick
@given(URL_TAILS)
def test_a_bad_database_or_smtp_url_is_refused_without_its_password(tail):
    for parse, scheme in ((parse_database_url, "postgresql"), (parse_smtp_url, "smtp")):
        try:
            parse(f"{scheme}://ada:hunter2{tail}hunter2@localhost")
        except (Invalid, ValueError) as error:
            assert "hunter2" not in str(error)


@quick
@given(st.text('aŻ ,."\\<>@', max_size=8))
@example('"')
def test_a_sender_is_read_back_as_it_is_written(name):
    sender = Sender(one_line(name), "tocsin@example.org", "example.org")
    assert parse_sender(str(sender)) == sender


@quick
@given(st.sampled_from(["https://", "https://A.org", "http://localhost"]), URL_TAILS)
def test_the_agent_keeps_one_spelling_of_its_server_and_opens_only_its_pages(start, tail):
    with suppress(AgentError):
        server = server_url(start + tail)
        assert server_url(server) == server
        assert belongs_to(server, f"{server}/device") == (".." not in server.split("/")[3:])
        assert not belongs_to(server, f"{server}.example.org/device")
        assert not belongs_to(server, f"{server}/%2e%2e/device")
