from tests.support.dump import dump_of

TOKEN = "Bearer a-token-of-the-owners"


async def test_an_endpoints_headers_are_sent_and_kept_secret(stack, receiver, caplog):
    for headers in (
        {"Webhook-Signature": TOKEN},
        {"content-length": TOKEN},
        {"X-Key": f"{TOKEN}\r\nHost: other"},
        {f"Authorization: {TOKEN}": "x"},
        {"X-Key": TOKEN, "x-key": TOKEN},
    ):
        body = {"url": receiver.url, "headers": headers}
        refusal = await stack.api.post("/v1/webhooks", json=body)
        assert (refusal.status_code, TOKEN in refusal.text) == (422, False)

    body = {"url": receiver.url, "headers": {"Authorization": TOKEN}}
    endpoint = await stack.call("POST", "/v1/webhooks", body)
    path = f"/v1/webhooks/{endpoint['id']}"
    changed = await stack.call("PATCH", path, {"url": f"{receiver.url}/install"})
    await stack.call("POST", f"{path}/test")
    [request] = await receiver.wait_for()
    assert request.headers["authorization"] == TOKEN
    assert request.verify(endpoint["secret"])["type"] == "webhook.test"
    assert changed["header_names"] == ["Authorization"]
    await stack.settle()
    shown = [endpoint, changed, await stack.get("/v1/webhooks/messages"), await dump_of(stack)]
    assert TOKEN not in f"{shown}{caplog.text}"

    assert (await stack.api.patch(path, json={"url": "http://127.0.0.1:1"})).status_code == 422
    assert (await stack.call("PATCH", path, {"headers": {}}))["header_names"] == []
    await stack.call("POST", f"{path}/test")
    assert "authorization" not in (await receiver.wait_for(2))[1].headers
