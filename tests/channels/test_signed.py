"""A signed request, to a URL as its owner typed it."""

import os
import ssl

import pytest
import trustme

from channels.http_calls import Unreachable, trusted_certificates
from channels.pool import Pool
from channels.signed import post_signed
from rules.webhooks import new_secret
from tests.support.receiver import Receiver

SECRET = new_secret()


async def post(url, headers=None):
    pool = Pool()
    try:
        return await post_signed(pool, url, SECRET, "id", '{"a": "ż"}', 15, headers)
    finally:
        await pool.close()


async def test_the_url_keeps_its_escapes_and_its_login_goes_as_a_header():
    async with Receiver() as receiver:
        receiver.headers = {"Content-Security-Policy": "a" * 20_000}
        url = receiver.url.replace("//", "//me:p%40ż@") + "/a b/ż%2F?sp=%2Frun&sig=a%3D+b#c"
        reply = await post(url, {"Authorization": "Bearer other"})

    [request] = receiver.requests
    assert (reply.status, request.verify(SECRET)) == (204, {"a": "ż"})
    assert request.target == "/a%20b/%C5%BC%2F?sp=%2Frun&sig=a%3D+b"
    assert request.headers["authorization"] == "Basic bWU6cEDFvA=="


async def test_a_url_that_cannot_be_read_is_unreachable_and_is_not_quoted():
    for url in ("http://127.0.0.1:hush/", "sealed:hush", "http://127.0.0.1:70000/hush", ""):
        with pytest.raises(Unreachable) as unreachable:
            await post(url)
        assert "hush" not in str(unreachable.value)


async def test_the_environments_proxy_is_used_but_for_the_hosts_that_it_exempts(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr("channels.pool.is_loopback", lambda host: False)
    async with Receiver(202) as proxy, Receiver() as receiver:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        assert (await post(receiver.url)).status == 204
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        assert (await post(receiver.url)).status == 202
        for exempt in ("127.0.0.1", f"127.0.0.1:{receiver.port}"):
            monkeypatch.setenv("NO_PROXY", exempt)
            assert (await post(receiver.url)).status == 204


async def test_a_private_authority_is_trusted_once_the_environment_names_it(monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    async with Receiver(tls=context) as receiver:
        with pytest.raises(Unreachable, match="Certificate") as untrusted:
            await post(receiver.url)
        assert not untrusted.value.maybe_received

        # Past the cache, which other tests share.
        monkeypatch.setattr("channels.pool.trusted_certificates", trusted_certificates.__wrapped__)
        with authority.cert_pem.tempfile() as file:
            monkeypatch.setenv("SSL_CERT_FILE", file)
            assert (await post(receiver.url)).status == 204
