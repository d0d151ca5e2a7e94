"""`tocsin types apply FOLDER`."""

import pytest

pytestmark = pytest.mark.settings(worker=False)

LAYOUT = "<h1>Forge</h1>\n{{ content }}\n{{ footer }}\n"
MJML = (
    "<mjml><mj-body><mj-section><mj-column><mj-text>{{ content }}{{ footer }}</mj-text>"
    "</mj-column></mj-section></mj-body></mjml>"
)
ISSUE = """
issue:
  layout: paper
  templates:
    en:
      title: {file: ../title.txt}
      channels: {email: {html: {file: issue.html}}}
"""
FILES = {
    "brand.yaml": 'name: Forge\ncolor: "#0b7a5c"\nfrom: hello@example.org\n',
    "layouts/default.html": LAYOUT,
    "layouts/paper.mjml": MJML,
    "types.yaml": "brand: {templates: {en: {title: A}}}\nlayouts: {templates: {en: {title: B}}}\n",
    "types/issue.yaml": ISSUE,
    "types/issue.html": "<p>Zoë:\n{{ text }}</p>\n",
    "title.txt": "{{ who }} wrote\n",
}
THINGS = ["brand", "layout default", "layout paper", "type brand", "type issue", "type layouts"]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


async def changes(tocsin, folder):
    lines = (await tocsin.out(f"types apply {folder}")).splitlines()
    return {thing: change for change, thing in (line.split(maxsplit=1) for line in lines)}


async def test_a_folder_is_applied_and_says_what_changed(tocsin, forum, tmp_path):
    created = dict.fromkeys(THINGS, "created") | {"brand": "changed"}
    assert await changes(tocsin, write(tmp_path / "a", FILES)) == created
    template = (await forum.get("/v1/types/issue"))["templates"]["en"]
    assert template["title"] == "{{ who }} wrote"
    assert template["channels"] == {"email": {"html": "<p>Zoë:\n{{ text }}</p>"}}
    assert (await forum.get("/v1/brand"))["from"] == "hello@example.org"

    endings = {"brand.yaml": "Brand.YML", "layouts/default.html": "layouts/Default.HTML"}
    from_windows = {
        endings.get(name, name): "\ufeff" + text.replace("\n", "\r\n")
        for name, text in FILES.items()
    }
    leftovers = ["brand.yaml~", "types.yaml.bak", "types/.#issue.yaml", "layouts/._paper.mjml"]
    write(tmp_path / "b", from_windows | dict.fromkeys(leftovers, b"\xff"))
    unchanged = dict.fromkeys(THINGS, "unchanged")
    assert await changes(tocsin, tmp_path / "b") == unchanged

    edits = {"brand.yaml": "name: Forge", "layouts/default.html": LAYOUT + "<hr>", "title.txt": "C"}
    changed = dict.fromkeys(["brand", "layout default", "type issue"], "changed")
    assert await changes(tocsin, write(tmp_path / "a", edits)) == unchanged | changed
    assert (await forum.get("/v1/brand"))["color"] == "#2459d6"


async def test_a_refusal_names_its_file_and_changes_nothing(tocsin, forum, tmp_path):
    async def stored():
        paths = ("brand", "layouts", "types", "audit-log")
        return [await forum.get(f"/v1/{path}") for path in paths]

    before = await stored()
    for number, (name, text, place) in enumerate(
        [
            ("types/issue.yaml", ISSUE.replace("paper", "papr"), "issue.layout: there is no"),
            ("title.txt", "{{ who", "issue.templates.en.title: "),
            ("layouts/paper.mjml", MJML.replace("{{ footer }}", ""), "it must show"),
            ("brand.yaml", "colour: red", "colour: there is no such field"),
        ]
    ):
        folder = write(tmp_path / str(number), FILES | {name: text})
        assert f"{name}: {place}" in await tocsin.error(f"types apply {folder}")
    assert await stored() == before

    spec = {"templates": {"en": {"title": "A"}}, "route": [{"channel": "pigeon"}]}
    refused = await forum.api.put("/v1/types", json={"news": spec})
    assert refused.json()["errors"][0]["field"] == "news.route.0.channel"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"README.md": ""}, "has no brand.yaml"),
        ({"brand.yaml.txt": "name: A"}, "brand.yaml.txt, since it ends in none of"),
        ({"brand.yaml": "color: #0b7a5c"}, 'write "#0b7a5c" in quotes'),
        ({"brand.yaml": "- name: A"}, "brand.yaml must be a mapping"),
        ({"brand.yaml": "", "brand.json": "{}"}, "the brand is given twice"),
        ({"layouts/a.html": "", "layouts/a.mjml": ""}, "the layout 'a' is given twice"),
        ({"layouts/a.html": "é".encode("utf-16")}, "a.html is not UTF-8"),
        (FILES | {"types/issue copy.yaml": ISSUE}, "issue copy.yaml and "),
        ({"types.yaml": ISSUE}, "types.yaml: issue.templates.en.title: cannot read"),
        (FILES | {"title.txt": " \n"}, "title.txt is empty"),
        ({"types.yaml": ISSUE.replace("file", "path")}, "text, or {file: NAME}"),
    ],
)
async def test_a_fault_in_a_folder_is_named_before_any_request(shell, tmp_path, files, cause):
    assert cause in await shell.error(f"types apply {write(tmp_path / 'a', files)}")
