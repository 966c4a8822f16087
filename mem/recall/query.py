"""What a question, a name or a pasted error asks for."""

import re
import unicodedata
from itertools import islice, pairwise
from typing import NamedTuple

from mem.base.patterns import regex
from mem.base.stop_words import STOP_WORDS
from mem.recall.words import split

MAX_QUERY_WORDS = 200
MAX_VOLATILE = 30
RUN = 4  # words
_VOLATILE = regex(
    r"""^["'`<{\#:+-]*\d          # a number: 404
      | \d\W*\d(?:\D*\d){3}       # an address or a time: ip-10.0.0.1
      | :\d                       # a line or a port: cart.py:12
      | \d[a-f]+\d                # an id: c3f9
      | ://                       # a URL
      | ^["'`]?(?:~?/|\w:\\)      # a path on some machine: /home/me, C:\Users""",
    re.VERBOSE | re.ASCII,
)
# None of these needs a line end, since a search box drops them.
_STACK_FRAMES = regex(
    r"""Traceback\ \(most\ recent\ call\ last\):.*?(?=\ (?:\w+\.)*[A-Z]\w+:\ )  # up to `OSError: `
      | File\ "[^"]*",\ line\ \d+(?:,\ in\ \S+)?           # File "cart.py", line 3, in pay
      | \bat\ (?:async\ |new\ )?[^ ()]+\ ?\([^()]*:\d+\)   # at Cart.pay (cart.js:3:9)""",
    re.VERBOSE | re.ASCII,
)


class Query(NamedTuple):
    """Each part is a list of phrases, and each phrase is words with spaces between them."""

    terms: list[str]
    names: list[str]  # with their punctuation: `--force`, `.net`
    compounds: list[str]  # what was typed as one: a path, an identifier, a version, a quotation
    pairs: list[str]  # neighbouring words
    runs: list[str]  # in a pasted error, more words in a row than recur by chance
    volatile: list[str]  # in a pasted error, what differs from one occurrence to the next
    whole: list[str]

    @classmethod
    def parse(cls, text: str) -> "Query":
        text = " ".join(unicodedata.normalize("NFKC", text[:20_000]).split())
        frames = _chunks(" ".join(_STACK_FRAMES.findall(text)))
        text = _STACK_FRAMES.sub(" ", text)
        chunks = _chunks(text)
        is_pasted = sum(not _VOLATILE.search(chunk) for chunk in chunks) >= 3
        sequence, names, compounds, volatile = list[str](), list[str](), list[str](), list[str]()
        for chunk in chunks:
            words, named = split(chunk)
            if is_pasted and _VOLATILE.search(chunk):
                volatile += [phrase(chunk), *filter(_is_plain, words[-2:])]
                sequence.append("")
                continue
            sequence += words
            names += (name for name in named if name not in STOP_WORDS)
            if len(words) > 1:
                compounds.append(phrase(chunk))
        volatile += (phrase(chunk) for chunk in reversed(frames) if chunk not in STOP_WORDS)
        sequence = sequence[:MAX_QUERY_WORDS]
        terms = [word for word in sequence if word and word not in STOP_WORDS]
        pairs = [
            f"{first} {second}"
            for first, second in pairwise(sequence)
            if first and second and not {first, second} <= STOP_WORDS
        ]
        runs = []
        if volatile or ": " in text:  # a program repeats itself word for word; a question does not
            runs = [sequence[at : at + RUN] for at in range(len(sequence) - RUN + 1)]
        return cls(
            terms=_distinct(terms or sequence),
            names=_distinct(names),
            compounds=_distinct([*compounds, *map(phrase, re.findall(r'"([^"]+)"', text))]),
            pairs=_distinct(pairs),
            runs=_distinct([" ".join(run) for run in runs if all(run)]),
            volatile=_distinct(volatile)[:MAX_VOLATILE],
            whole=_distinct([phrase(text)]),
        )

    def replacing(self, typed: str, meant: str) -> "Query":
        def mended(each: str) -> str:
            return " ".join(meant if word == typed else word for word in each.split())

        return Query(*(list(map(mended, part)) for part in self))


def phrase(text: str) -> str:
    """`text` as one phrase to look for."""
    return " ".join(split(text)[0][:40])


def _chunks(text: str) -> list[str]:
    return list(islice(filter(phrase, re.findall(r"[^ =,;()\[\]]+", text)), MAX_QUERY_WORDS))


def _is_plain(word: str) -> bool:
    return not re.search("[0-9]", word)


def _distinct(phrases: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, phrases)))
