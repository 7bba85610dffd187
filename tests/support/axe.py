"""What axe-core finds on a page."""

import pytest

from tests.support.notebooks import ROOT

AXE = ROOT / "extension" / "node_modules" / "axe-core" / "axe.min.js"
needs_axe = pytest.mark.skipif(not AXE.exists(), reason="needs axe-core: `npm ci` in extension/")
SERIOUS = """async ours => {
    const shown = [...document.querySelectorAll(ours)].filter(node => node.checkVisibility());
    // JupyterLab's <body> has no height, so axe would take all text for clipped, and measure none.
    for (let node = shown[0].parentElement; node; node = node.parentElement)
        if (getComputedStyle(node).overflow === "hidden") node.style.overflow = "clip";
    const { violations, passes, incomplete } = await axe.run(shown, { iframes: false });
    const texts = rules => rules.find(rule => rule.id === "color-contrast")?.nodes ?? [];
    const measured = texts(passes).filter(node => node.any[0].data?.contrastRatio).length;
    if (!measured) return [`no contrast was measured, and ${texts(incomplete).length} undecided`];
    return violations.filter(rule => ["serious", "critical"].includes(rule.impact)).flatMap(rule =>
        rule.nodes.map(node => `${rule.id}: ${node.html.slice(0, 150)} ${node.any[0]?.message}`));
}"""


def serious_faults(page, ours="html"):
    """In what the selector `ours` finds. To measure no contrast at all counts as one."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    return page.evaluate(SERIOUS, ours)
