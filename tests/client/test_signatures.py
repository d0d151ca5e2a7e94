from datetime import UTC, datetime, timedelta

import pytest
from standardwebhooks import Webhook
from tocsin_client import BadSignature, Misuse, verify

from rules.webhooks import new_secret
from tests.support.receiver import Receiver

SECRET, BODY = new_secret(), '{"type": "é"}'


def signed(secret=SECRET, age=0):
    at = datetime.now(UTC) - timedelta(seconds=age)
    return {
        "Webhook-Id": "msg_1",
        "Webhook-Timestamp": str(int(at.timestamp())),
        "Webhook-Signature": Webhook(secret).sign("msg_1", at, BODY),
    }


async def test_real_webhook_is_verified(stack):
    async with Receiver() as receiver:
        endpoint = await stack.call("POST", "/v1/webhooks", {"url": receiver.url})
        await stack.call("POST", f"/v1/webhooks/{endpoint['id']}/test")
        [request] = await receiver.wait_for()
    assert verify(endpoint["secret"], request.headers, request.body)["type"] == "webhook.test"


def test_one_good_signature_among_several_is_enough():
    headers = signed()
    headers["Webhook-Signature"] = f"v1a,x v1,y {headers['Webhook-Signature']}"
    assert verify(f"{SECRET}\n", headers, BODY.encode()) == {"type": "é"}


@pytest.mark.parametrize(
    ("signing", "changes", "body", "cause"),
    [
        ({}, {}, BODY + " ", "does not match"),
        ({"secret": new_secret()}, {}, BODY, "does not match"),
        ({}, {"Webhook-Id": "msg_2"}, BODY, "does not match"),
        ({}, {"Webhook-Signature": "v1,é"}, BODY, "does not match"),
        ({}, {"Webhook-Timestamp": ""}, BODY, "no webhook-timestamp"),
        ({"age": 400}, {}, BODY, "clock"),
        ({"age": -400}, {}, BODY, "clock"),
    ],
)
def test_changed_or_stale_request_is_refused(signing, changes, body, cause):
    with pytest.raises(BadSignature, match=cause):
        verify(SECRET, signed(**signing) | changes, body.encode())


@pytest.mark.parametrize("secret", ["", "whsec_", "whsec_not base64"])
def test_unset_secret_verifies_nothing(secret):
    with pytest.raises(Misuse):
        verify(secret, signed(), BODY.encode())
