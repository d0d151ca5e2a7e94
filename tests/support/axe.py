"""axe-core's accessibility checks, on the page as it stands."""

from importlib.resources import files

RUN = """async (runOnly) => {
    const options = { preload: false, resultTypes: ["violations"], ...(runOnly && { runOnly }) };
    const { violations } = await axe.run(document, options);
    return violations.flatMap((rule) =>
        rule.nodes.map((node) => `${rule.id} at ${node.target}: ${node.failureSummary}`));
}"""
# Dark mode changes nothing but colours.
RULES_BY_SCHEME = {"dark": ["color-contrast", "link-in-text-block"], "light": None}


async def assert_accessible(page):
    """Checks light and dark. axe needs timers, so the page's context must have JavaScript on."""
    if not await page.evaluate("'axe' in window"):
        # What the debugger evaluates is not subject to the page's Content-Security-Policy.
        await page.evaluate((files("axe_playwright_python") / "axe.min.js").read_text("utf-8"))
    # Light comes last, which leaves the page as Playwright opens it.
    for scheme, rules in RULES_BY_SCHEME.items():
        await page.emulate_media(color_scheme=scheme)
        faults = await page.evaluate(RUN, rules)
        assert not faults, f"in {scheme} mode:\n" + "\n".join(faults)
