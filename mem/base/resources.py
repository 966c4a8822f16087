"""The data that ships with `mem`."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent
# A wheel carries the data inside the package; a checkout keeps it beside the package.
_DATA = PACKAGE / "_data" if (PACKAGE / "_data").is_dir() else PACKAGE.parent

SCHEMAS = _DATA / "schemas"
KB_TEMPLATE = _DATA / "kb_template"


def version() -> str:
    from importlib.metadata import version

    return version("mem-kb")
