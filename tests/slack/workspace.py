"""A stack whose type `comment` asks Ada and Bo in Slack."""

from tests.support.waiting import PATIENCE, eventually

ADA, BO = "U0ADA", "U0BO"
ACTIONS = [{"id": "yes", "label": "Yes"}, {"id": "no", "label": "No", "style": "secondary"}]
ASKS = {"route": [{"channel": "inbox"}, {"channel": "slack"}], "actions": ACTIONS}
ANSWERED = "Your answer is recorded: Yes"


async def stack_with(make_stack, slack, presses="request", **spec):
    stack = await make_stack(environment=slack.environment(presses))
    slack.request_url = f"{stack.url}/v1/channels/slack/callback"
    await stack.add_type(**ASKS | spec)
    for user, id_ in (("ada", ADA), ("bo", BO)):
        await stack.add_user(user, addresses={"slack": id_})
    return stack


async def ask(stack, slack, **event):
    """The event, and its message once the send is recorded."""
    before = len(slack.messages)
    id_ = await stack.notify(**event)
    await stack.wait_for_decision(
        id_, "slack", "sent", "accepted", user=event.get("to", ["ada"])[0]
    )
    return id_, slack.messages[before]


async def press(slack, message, button, **changes):
    """With time to spare, since the machine may be busy."""
    assert await slack.deliver(slack.payload(message, button) | changes, PATIENCE)


async def answer_in_inbox(stack, action="yes", user="ada"):
    item = (await eventually(lambda: stack.items(f"/v1/users/{user}/inbox")))[0]
    await stack.call("POST", f"/v1/users/{user}/inbox/{item['id']}/actions", {"action": action})


async def shows(message, note):
    await eventually(lambda: message.lines[-1].startswith(note))


async def answers(stack):
    query = "SELECT user_id, channel, detail FROM timeline WHERE event = 'acted' ORDER BY id"
    return await stack.sql(query)
