"""A repository with pages in each dialect."""

import base64

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="
)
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
