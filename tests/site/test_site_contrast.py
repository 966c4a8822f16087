"""What WCAG AA asks of an ordinary page's colours, in real Chromium."""

# ruff: noqa: F401, F811 - fixtures are imported by name

import pytest
from browser import chromium, tab
from test_site import Built

CODE = """@cached  # a comment
def total(self): return f"{len(self.rows) + 12}\\n" or None
"""
PAGE = f"""# A [link](b.md)

| A [link](b.md) |
|---|
| A [link](b.md) |

<div>A <a href="b.md">link</a></div>

```py
{CODE}```

```py hl_lines="1 2"
{CODE}```
"""
# The lowest contrast of any token. A canvas lays each background over the one behind it.
LOWEST = """(tokens) => {
    const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    const paint = (colour) => {
        pen.fillStyle = colour;
        pen.fillRect(0, 0, 1, 1);
        const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
        const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((c) => linear(c / 255));
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const behind = (e) => (e ? (behind(e.parentElement), paint(getComputedStyle(e).backgroundColor)) : paint("white"));
    return Math.min(...tokens.filter((token) => token.textContent.trim()).map((token) => {
        const [back, front] = [behind(token), paint(getComputedStyle(token).color)];
        return Math.max(back / front, front / back);
    }));
}"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_code_can_be_read_and_links_told_from_words(tab, repo, scheme):
    site = Built(repo, {"index.md": PAGE, "b.md": "# B"})
    tab.emulate_media(color_scheme=scheme)
    tab.goto((site.root / "index.html").as_uri())
    assert 4.5 <= tab.eval_on_selector_all("pre code span", LOWEST) < 21
    lines = "links => links.map((link) => getComputedStyle(link).textDecorationLine)"
    assert tab.eval_on_selector_all("article a[href='b.html']", lines) == ["underline"] * 4
