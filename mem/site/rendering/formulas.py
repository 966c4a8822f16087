"""TeX as MathML, which a browser draws with no script and no font from elsewhere."""

from html import escape, unescape
from xml.etree.ElementTree import Element

from mem.base.patterns import regex
from mem.site.clean import MATH_ATTRIBUTES, start_tag

MAX_FORMULA = 5000  # characters
# A few macros that call each other can expand without end.
_DEFINES = regex(r"\\(?:[gex]?def|(?:re)?new(?:command|environment)|Declare\w+|let)\b")
# The library knows these only as `align*`.
_ALIGNED = regex(r"(\\begin|\\end)\{(?:aligned|gathered|gather\*?|eqnarray\*?)\}")


def formula(tex: str, is_block: bool) -> str:
    """One that cannot be drawn shows as its source."""
    from latex2mathml.converter import convert_to_element  # late: 80 ms, and few sites need it

    source = f"<code>{escape(tex.strip())}</code>"
    if len(tex) > MAX_FORMULA or _DEFINES.search(tex):
        return source
    try:
        html = _written(
            convert_to_element(
                _ALIGNED.sub(r"\1{align*}", tex), display="block" if is_block else "inline"
            )
        )
    except Exception:  # its errors share no base class
        return source
    return f'<span class="mem-formula" tabindex="0">{html}</span>' if is_block else html


def _written(element: Element) -> str:
    """The library's own writer would let `\\text{<b>}` through as a tag."""
    kept = {name: unescape(value) for name, value in element.items() if name in MATH_ATTRIBUTES}
    inside = escape(unescape(element.text or "")) + "".join(map(_written, element))
    return f"{start_tag(element.tag, kept)}{inside}</{element.tag}>"
