"""Two tabs change one field of a plain form. The editors' own cases are in test_editor.py."""

import asyncio

import pytest

from tests.support.console import words_in
from tests.support.forms import form_of
from tests.support.laptop import Laptop

pytestmark = pytest.mark.settings(worker=False)


async def test_the_later_of_two_tabs_is_shown_the_other_change_and_keeps_its_own(forum, console):
    for user in ("bo", "cy"):
        await forum.add_user(user)
    await forum.call("PUT", "/v1/topics/staff", {"name": "Staff"})
    new = {"url": "https://example.org/hook", "headers": {"X-Key": "old"}}
    hook = f"/webhooks/{(await forum.call('POST', '/v1/webhooks', new))['id']}"
    host = f"/hosts/{(await Laptop.enrol(forum)).id}"

    for page, path, field, stored_at in [
        ("/person/edit?id=ada", "/person/edit?id=ada", "name", "/v1/users/ada"),
        ("/topic?name=staff", "/topic?name=staff", "name", "/v1/topics/staff"),
        (hook, hook, "description", f"/v1{hook}"),
        (host, f"{host}/owner", "owner", f"/v1{host}"),
    ]:
        form = form_of(await console.get(page), path)
        tabs = (console.submit(path, form | {field: typed}) for typed in ("bo", "cy"))
        answers = dict(zip(("bo", "cy"), await asyncio.gather(*tabs), strict=True))
        first, later = sorted(answers, key=lambda typed: answers[typed].status_code)
        assert (answers[first].status_code, answers[later].status_code) == (200, 409), path
        said = words_in(answers[later])
        assert f"{field} You changed this too" in said and f"Now {first}" in said
        assert (await forum.get(stored_at))[field] == first
        await console.submit(path, form_of(answers[later], path))
        assert (await forum.get(stored_at))[field] == later

    form = form_of(await console.get(hook), hook) | {"headers": "X-Key: mine"}
    await forum.call("PATCH", f"/v1{hook}", {"headers": {"X-Key": "hush"}})
    stale = await console.submit(hook, form)
    assert stale.status_code == 409 and "hush" not in stale.text
    assert form_of(stale, hook)["headers"] == "X-Key: mine"
