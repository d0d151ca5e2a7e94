"""Rich text and text in both directions, and what a browser makes of them."""

HOSTILE = '<script>alert(1)</script><img src=x> [a](https://example.net) &amp; "Bo\'s"'
COMMENT = f"""<script>alert(1)</script> <img src=x onerror=alert(1)> [run](javascript:alert(1))

![a picture](https://example.net/seen.png)

### Timings

| test | seconds | {"W" * 60} |
| --- | --: | --- |
| build | 12 | ok |

```
{"long_" * 80}
```
"""
WITH_MARKDOWN = {
    "format": "markdown",
    "templates": {
        "en": {
            "title": "{{ who }} commented",
            "body": "**{{ who }}** wrote:\n\n{{ comment | markdown }}",
        }
    },
}
BOTH_WAYS = {
    "en": {"title": "{{ who }} replied", "body": "{{ who }} wrote"},
    "he": {"title": "{{ who }} הגיב", "body": "{{ who }} כתב"},
}

_PLACES = """(element, words) => words.map((word) => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode() && !texts.currentNode.data.includes(word));
    const [range, at] = [new Range(), texts.currentNode.data.indexOf(word)];
    range.setStart(texts.currentNode, at);
    range.setEnd(texts.currentNode, at + word.length);
    return range.getBoundingClientRect().left;
})"""


async def left_to_right(element, *words):
    """Whether these words of one line stand on the screen in this order."""
    places = await element.evaluate(_PLACES, words)
    return places == sorted(places)
