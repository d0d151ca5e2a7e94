async def test_a_tenant_is_set_sent_to_shown_only_where_there_is_one_and_deleted(tocsin, forum):
    await forum.notify()
    await forum.wait_for_delivery(status="sent")
    for command in ("deliveries list", "why ada"):
        assert "tenant" not in (await tocsin.out(command)).lower()

    await tocsin.out("tenants set acme --name Acme --from a@acme.example --color '#b4232c'")
    assert (await tocsin.json("tenants set acme --color ''"))["brand"]["color"] is None
    assert "a@acme.example" in await tocsin.out("tenants list")
    await tocsin.out("send comment --to ada --tenant acme --data who=Bo")
    await forum.wait_for_delivery(status="sent", tenant="acme")
    assert " in acme, posted" in await tocsin.out("why ada")
    assert "Tenant" in await tocsin.out("deliveries list")
    assert len((await tocsin.json("deliveries list --tenant acme"))["items"]) == 1

    assert "--yes" in await tocsin.error("tenants delete acme")
    await tocsin.out("tenants delete acme --yes")
    assert "no tenant 'acme'" in await tocsin.error("send comment --to ada --tenant acme")
