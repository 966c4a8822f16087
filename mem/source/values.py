"""One spelling for each value, whether code or a page writes it."""

import math
import re


def literal(text: str, bare: bool = False) -> str:
    """The value in one spelling, if `text` is a literal or wraps one number; else empty."""
    text = re.sub(r"\s+(?:#|//).*", "", text).strip().rstrip(";,").removesuffix(" as const")
    if quoted := re.fullmatch(r"""(["'])([^"']*)\1(?:\.\w+\(\))?""", text):
        return normal_value(quoted[2])
    if text.lower() in ("true", "false"):
        return text.lower()
    if re.fullmatch(r"\d[\d_]*(?: ?\* ?\d[\d_]*){1,5}", text):
        return str(math.prod(int(part.replace("_", "")) for part in text.split("*")))
    # `900L`, `900 * time.Second`, `Duration::from_secs(900)`, `timedelta(seconds=900)`
    number = r"(-?\d[\d_]*(?:\.\d+)?)(?:[lLfFdDmu]|[uif]\d+|usize)?"
    if found := re.fullmatch(
        rf"{number}(?: ?\* ?[A-Za-z][\w.]*)?|[\w.:]+\((?:\w+=)?{number}\)", text
    ):
        return normal_value(found[1] or found[2])
    return text if bare and re.fullmatch(r"[\w./:@-]+", text) else ""


def normal_value(text: str) -> str:
    """`1_000`, `1,000` and `1000.0` are one value, as are `True` and `true`."""
    if re.fullmatch(r"-?\d[\d_,]*(?:\.\d+)?", text):
        digits = re.sub(r"[_,]", "", text)
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    return text.lower() if text.lower() in ("true", "false") else text
