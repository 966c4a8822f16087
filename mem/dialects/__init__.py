"""The publishing tools that `mem` knows. Each has a module here, with the members of `Tool`."""

import importlib
from typing import cast

from mem.base.patterns import regex
from mem.dialects.publication import Tool

DOXYGEN_FILE = r"[Dd]oxyfile(?:\.\w+)*|doxygen\.(?:cfg|conf)(?:\.in)?"
# For each tool, the paths of its config files. Of two that publish one folder, the first counts.
CONFIG_FILES = {
    "mkdocs": r"(?:mkdocs|properdocs)(?:[.-][\w-]+)?\.ya?ml",
    "docusaurus": r"docusaurus\.config\.[cm]?[jt]s",
    "vitepress": r"\.vitepress/(?:(?:config|config/index|theme/index)\.m?[jt]s)?",
    "mdbook": r"book\.toml",
    "hugo": r"(?:hugo|config)\.(?:toml|ya?ml|json)",
    "jekyll": r"_config\.(?:ya?ml|toml)",
    "other": r"conf\.py|(?:myst|_toc|_quarto|\.gitbook|retype|antora|couscous)\.ya?ml|zola\.toml"
    r"|(?:astro|nuxt|svelte|next|rspress|eleventy|docmd|vocs)\.config\.\w+|gatsby-config\.\w+"
    r"|(?:mint|docs|docfx|book|retype)\.json|\.eleventy\.\w+|\.vuepress/(?:config\.\w+)?"
    r"|_sidebar\.md|\.nojekyll|templates/index\.html|content/_index\.md|siteConfig\.js"
    f"|{DOXYGEN_FILE}",
}
_ANY_CONFIG = regex(
    "(?:^|/)(?:" + "|".join(f"(?P<{name}>{paths})" for name, paths in CONFIG_FILES.items()) + ")$"
)


def tool_configured_by(path: str) -> str:
    found = _ANY_CONFIG.search(path)
    return (found and found.lastgroup) or ""


def tool(name: str) -> Tool:
    """Loaded late: a repository seldom uses more than one."""
    return cast(Tool, importlib.import_module(f"{__name__}.{name}"))
