"""Each dialect's syntax as a reader sees it in Chromium. One site serves all of these tests."""

# ruff: noqa: F401, F811 - fixtures are imported by name

import base64

import pytest
from browser import chromium, tab
from conftest import Project
from test_site import Built, dead_links

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="
)
PHONE = {"width": 390, "height": 800}
EXTENSIONS = (
    "callouts, pymdownx.arithmatex, pymdownx.caret, pymdownx.keys, pymdownx.mark, pymdownx.tilde"
)
# As Mermaid does, it gives a drawing the width of its place.
WIDE_DRAWING = """mermaid = {initialize() {}, render: async () => (
    {svg: '<svg width="100%" viewBox="0 0 1600 100" style="max-width: 1600px"></svg>'})}"""
OUTSIDE_THE_PAGES = {
    "mkdocs.yml": f"site_name: Shop\ndocs_dir: kb/mk\nplugins: [mkdocstrings]\nmarkdown_extensions: [{EXTENSIONS}]",
    ".gitignore": "api/",
    "src/pay.py": "import os\n\n# --8<-- [start:pay]\n# region pay\ndef pay(): ...\n# endregion\n# --8<-- [end:pay]\n",
    "src/billing.py": "def charge_card(order):\n    return order\n",
    "CONTRIBUTING.md": "## Sending a patch\n\nRead [the tabs](kb/mk/tabs.md).\n\n*[PR]: Pull request\n",
}
PAGES = {
    "MEM.config.md": "```yaml\nsite:\n  mermaid: draw.js\n```",
    "draw.js": WIDE_DRAWING,
    "p.png": PNG,
    "dark.png": PNG,
    "vp/.vitepress/config.js": "export default {}",
    "web/docusaurus.config.js": "export default {}",
    "vault/.obsidian/app.json": "{}",
    "mk/boxes.md": """
        # Boxes

        - A list

        !!! warning "Mind the *gap*"

            See [the tabs](tabs.md), and `src/billing.py`.

        ??? tip
            Folded away

        ???+ note "Unfolded"

            In view

        1. A step

            !!! danger ""
                No title

        2. The next

        /// details | More
            type: bug
        Fenced away
        ///

        NOTE: A label

        As typed:

            !!! note
    """,
    "mk/tabs.md": """
        # Tabs

        === "pip"

            ```py title="a.py" hl_lines="2" linenums="7"
            first = 1
            second = 2
            ```

        ===+ "uv"
            Chosen at first

        ===! "Apart"
            Another set
    """,
    "mk/text.md": """
        # Text { .wide }

        Press ++ctrl+alt+del++ in C++ or C++: ==marked==, H~2~O, x^2^, \\(a_1\\) :material-check:
        {: #pressing }

        [Go](tabs.md){ .md-button onclick="alert(1)" style="color: red" } ![a](../p.png){ width="30" }

        Term
        :   Its meaning

            And more

        <div class="grid cards" markdown>
        - One card
        </div>
        <div markdown>
        **Right after**
        </div>

        See [`Cart`][shop.Cart], [the API](api/cart.html) and [nothing](gone.md).

        ::: shop.pay
            options:
              members: true

        <style>h1 { display: none }</style>
    """,
    "mk/snippets.md": """
        # Snippets

        Open a PR, [like so](#sending-a-patch).

        --8<-- "CONTRIBUTING.md"

        ```python
        --8<-- "src/pay.py:pay"
        ```
    """,
    "vp/part.md": "Unwanted\n\n## Shared\n\nWanted\n\n## Other\n\nUnwanted",
    "vp/guide.md": """
        ---
        product: Shop
        ---
        # Guide <Badge type="tip" text="beta" />

        <script setup>
        alert(1)
        </script>

        [[toc]]

        :::: warning Outer
        For {{ $frontmatter.product }}
        ::: details Inner
        - Deep
          :::
        Still outer
        ::::

        ::: code-group
        ```sh [npm]
        npm add old # [!code --]
        npm add shop # [!code ++]
        ```
        <<< ../../src/pay.py#pay
        :::

        <!--@include: ./part.md#shared-->

        <Team :members @click="alert(1)" />
    """,
    "web/docs/_part.mdx": "From a **partial**",
    "web/docs/guide.md": """
        import Tabs from '@theme/Tabs';
        import Part from './_part.mdx';

        # Guide {/* #own */}

        <Tabs values={[{label: 'Apple', value: 'a'}]}>
          <TabItem value="a">
            - Crisp
          </TabItem>
          <TabItem value="b" label="Banana" default>
            <div>Soft</div>
          </TabItem>
        </Tabs>

        :::tip[Eat *one*]
        Daily
        :::

        <Part />

        <details>
          <summary>Recipe</summary>
          ```sh
          peel \\
          # highlight-next-line
          slice
          ```
        </details>

        ```mdx-code-block
        <Admonition type="danger" title="Stones">
        ```
        Spit them out of a List<T>
        ```mdx-code-block
        </Admonition>
        ```
    """,
    "vault/sub/hours.md": "# Hours\n\n## Weekdays\n\nFrom nine, see [rota](rota.md).\n\n## Sunday\n\nClosed. ^shut\n\nUnwanted",
    "vault/sub/rota.md": "# Rota",
    "vault/note.md": "# Note\n\n> [!faq]- Why *so*?\n> ==Because==\n\n![[hours#Weekdays]]\n\n![[hours#^shut]]",
    "math.md": f"""
        # Math

        The cost is $p*q*r$, not $5 and $10, $5-$10, `$x$` or $HOME/$USER.
        Use [a.$on](images.md) and [a.$off](images.md) [[1]](images.md).

        $$
        \\frac{{a}}{{b}} {"+ x " * 60} \\text{{<img src=x onerror=alert(1)>}}
        $$

        ```math
        \\begin{{aligned}} a &= \\sqrt{{2}} \\\\ b &= 1 \\end{{aligned}}
        ```

        Broken: $x^$ and $\\def\\a{{\\a\\a}}\\a$
    """,
    "images.md": """
        # Images

        ![Sized|40x20](p.png) ![Typed](p.png =50x) <img alt="Tall" src="p.png" height="60">

        ![Day](p.png#only-light) ![Night](dark.png#gh-dark-mode-only)

        <picture><source media="(prefers-color-scheme: dark)" srcset="dark.png"><img alt="Either" src="p.png"></picture>
    """,
    "words.md": """
        # Words

        ## ⚠️ Warnings

        Done :tada: at 10:100:1 in std::x::y, `:tada:` :no_such_one:.

        ## हिन्दी

        Ask ann@example.com, not git@example.com:a/b.git or logo@2x.png.

        ## 🎉

        > [!NOTE] With a title
        > Text

        ```mermaid
        graph LR
        ```
    """,
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("dialects") / "project").init()
    project.commit(OUTSIDE_THE_PAGES | {f"kb/{name}": text for name, text in PAGES.items()})
    project.commit({"src/billing.py": None})
    return Built(project, {}).root


@pytest.fixture
def read(site, tab):
    def article(name):
        tab.goto((site / f"{name}.html").as_uri())
        return tab.locator("article")

    return article


def shown(locator):
    return [" ".join(text.split()) for text in locator.locator("visible=true").all_inner_texts()]


def style(locator, name):
    return locator.evaluate("(node, name) => getComputedStyle(node)[name]", name)


def test_every_link_leads_somewhere(site):
    assert dead_links(site) == []


def test_admonitions(read):
    page = read("mk/boxes")
    assert shown(page.locator(".admonition-title")) == ["Mind the gap", "Note"]
    assert style(page.locator(".admonition.warning"), "borderColor") == "rgb(255, 145, 0)"
    assert page.locator(".warning a").first.get_attribute("href") == "tabs.html"
    assert shown(page.locator("ol > li")) == ["A step No title", "The next"]
    assert shown(page.locator("li > .danger")) == ["No title"]
    assert shown(page.locator("pre")) == ["!!! note"]


def test_folded_admonitions(read):
    page = read("mk/boxes")
    assert shown(page.locator("details")) == ["Tip", "Unfolded In view", "More"]
    page.locator("details.tip summary").click()
    page.locator("details.bug summary").click()
    assert shown(page.locator("details p")) == ["Folded away", "In view", "Fenced away"]


def test_a_finding_stands_inside_its_admonition(read):
    assert shown(read("mk/boxes").locator(".admonition.warning .mem-finding b")) == ["missing-path"]


def test_tabs_and_a_fences_options(read):
    page = read("mk/tabs")
    assert shown(page.locator(".tabbed-block")) == ["Chosen at first", "Another set"]
    page.get_by_text("pip").click()
    assert shown(page.locator(".tabbed-block")) == ["a.py first = 1 second = 2", "Another set"]
    assert shown(page.locator(".hll")) == ["second = 2"]
    assert page.locator(".hll .linenos").get_attribute("data-linenos") == "8 "


def test_keys_marks_icons_and_definitions(read):
    page = read("mk/text")
    assert shown(page.locator("kbd")) == ["Ctrl", "Alt", "Del"]
    assert shown(page.locator("mark, sub, sup")) == ["marked", "2", "2"]
    assert "in C++ or C++:" in page.inner_text()
    assert page.locator("msub").count() == 1
    assert page.locator(".twemoji path").bounding_box()["width"] > 5
    assert shown(page.locator("dt, dd")) == ["Term", "Its meaning And more"]
    assert shown(page.locator(".mem-absent code")) == ["shop.pay"]


def test_a_link_to_what_a_build_makes_is_not_broken(read):
    page = read("mk/text")
    assert shown(page.locator(".mem-unpublished")) == ["Cart", "the API"]
    assert shown(page.locator(".mem-broken")) == ["nothing"]
    assert "undefined-reference" not in page.inner_text()


def test_attribute_lists_set_only_what_is_harmless(read):
    page = read("mk/text")
    assert shown(page.locator("h1")) == ["Text¶"]
    assert "{" not in page.inner_text() + page.page.title()
    assert page.locator("#pressing").count() == 1
    assert page.locator(".md-button").evaluate("a => a.getAttributeNames()") == ["class", "href"]
    assert page.locator("img").bounding_box()["width"] == 30
    assert style(page.locator(".grid"), "display") == "grid"
    assert shown(page.locator("div:not(.grid) > p > strong")) == ["Right after"]


def test_snippets(read, tab):
    page = read("mk/snippets")
    assert shown(tab.locator(".md-sidebar--secondary a")) == ["Sending a patch"]
    assert page.get_by_text("the tabs").get_attribute("href") == "tabs.html"
    assert shown(page.locator("pre")) == ["def pay(): ..."]
    assert page.locator("abbr").get_attribute("title") == "Pull request"


def test_vitepress(read, tab):
    page = read("vp/guide")
    assert shown(page.locator("h1 .mem-badge")) == ["beta"]
    assert shown(page.locator(".admonition.warning")) == ["Outer For Shop Inner Still outer"]
    assert shown(page.locator(".mem-added")) == ["npm add shop"]
    assert shown(page.locator(".mem-removed")) == ["npm add old"]
    page.locator("label", has_text="pay.py").click()
    assert shown(page.locator("pre")) == ["def pay(): ..."]
    assert shown(page.locator("#shared + p")) == ["Wanted"]
    assert shown(page.locator(".mem-absent code")) == ["Team"]
    assert [word for word in ("Unwanted", "alert", "toc") if word in page.text_content()] == []


def test_docusaurus(read):
    page = read("web/docs/guide")
    assert shown(page.locator(".tabbed-set")) == ["Apple Banana Soft"]
    page.get_by_text("Apple").click()
    assert shown(page.locator(".tabbed-block li")) == ["Crisp"]
    assert shown(page.locator(".admonition")) == [
        "Eat one Daily",
        "Stones Spit them out of a List<T>",
    ]
    assert shown(page.locator("strong")) == ["partial"]
    page.get_by_text("Recipe").click()
    assert page.locator("details code").text_content() == "peel \\\nslice\n"
    assert shown(page.locator(".hll")) == ["slice"]
    assert page.locator("h1 #own").count() == 1
    assert "import" not in page.inner_text()


def test_obsidians_callouts_and_embeds(read):
    page = read("vault/note")
    assert shown(page.locator("details.question")) == ["Why so?"]
    page.locator("summary").click()
    assert shown(page.locator("details mark")) == ["Because"]
    assert shown(page.locator(".mem-embed > :not(.mem-embed-source)")) == [
        "Weekdays",
        "From nine, see rota.",
        "Closed.",
    ]
    assert page.get_by_text("rota").get_attribute("href") == "sub/rota.html"


def test_math_is_drawn_and_prices_stay_text(read, tab):
    tab.set_viewport_size(PHONE)
    page = read("math")
    assert page.locator("p > math").all_text_contents() == ["p*q*r"]
    assert "not $5 and $10, $5-$10, $x$ or $HOME/$USER." in page.inner_text()
    assert shown(page.locator("p > a[href='images.html']")) == ["a.$on", "a.$off", "[1]"]
    above, below = (part.bounding_box() for part in page.locator("mfrac mi").all())
    assert above["y"] + above["height"] <= below["y"]
    assert (page.locator("mtr").count(), page.locator("msqrt").count()) == (2, 1)
    assert page.locator(".mem-finding").count() == 0
    assert shown(page.locator("code"))[1:] == ["x^", "\\def\\a{\\a\\a}\\a"]
    assert page.locator("img").count() == 0
    assert page.locator(".mem-formula").first.evaluate("box => box.scrollWidth > box.clientWidth")
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_images_have_their_sizes_and_follow_the_colour_scheme(read, tab):
    page = read("images")
    widths = [
        page.get_by_alt_text(alt).bounding_box()["width"] for alt in ("Sized", "Typed", "Tall")
    ]
    assert widths == [40, 50, 60]

    def sources():
        images = page.locator("img:not([width], [height]):visible").all()
        return [image.get_attribute("src") for image in images]

    assert sources() == ["p.png", "p.png"]
    tab.get_by_title("Switch to dark mode").click()
    tab.wait_for_selector("body[data-md-color-scheme=slate]")
    assert sources() == ["dark.png", "dark.png"]


def test_emoji_addresses_and_a_titled_alert(read):
    page = read("words")
    assert "Done 🎉 at 10:100:1 in std::x::y, :tada: :no_such_one:." in page.inner_text()
    assert shown(page.locator("a[href^=mailto]")) == ["ann@example.com"]
    assert shown(page.locator(".admonition.note p")) == ["With a title", "Text"]


def test_every_heading_is_in_the_contents(read, tab):
    read("words")
    entries = tab.locator(".md-sidebar--secondary a")
    assert shown(entries) == ["⚠️ Warnings", "हिन्दी", "🎉"]
    for entry in entries.all():
        entry.click()
        assert tab.locator(":target").text_content() == f"{entry.inner_text()}¶"


def test_a_wide_diagram_scrolls_on_a_phone(read, tab):
    tab.set_viewport_size(PHONE)
    drawing = read("words").locator(".mem-drawing")
    assert drawing.evaluate("box => box.scrollWidth") == 1200
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
