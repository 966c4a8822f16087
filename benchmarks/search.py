"""Scores search on the Cranfield collection, and on errors quoted in troubleshooting pages.

cranfield DIR     DIR is a clone of github.com/oussbenk/cranfield-trec-dataset. Its relevance
                  judgements are by the Cranfield project's researchers.
errors KB...      Each error that a page of these knowledge bases quotes is searched for with its
                  numbers and paths changed.
"""

import argparse
import math
import random
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from mem.audience.view import View
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.markdown.fields import as_texts
from mem.recall.index import SearchIndex
from mem.recall.search import Request, find

ERROR = re.compile(
    r"\w*(?:Error|Exception)\b: \S|\b(?:error|ERROR|panic|fatal|failed|FAIL)\b.{0,30}: \S"
)


def tagged(tag: str, text: str) -> list[str]:
    return [" ".join(found.split()) for found in re.findall(rf"(?s)<{tag}>(.*?)</{tag}>", text)]


def cranfield(dataset: Path, folder: Path, modes: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for document in tagged("doc", (dataset / "cran.all.1400.xml").read_text()):
        number, title, text = (tagged(tag, document)[0] for tag in ("docno", "title", "text"))
        if not (page := folder / f"{number}.md").exists():
            page.write_text(f"# {title}\n\n{text}\n")
    relevant: dict[int, dict[str, int]] = defaultdict(dict)
    for line in (dataset / "cranqrel.trec.txt").read_text().splitlines():
        query, _, document, grade = line.split()
        if int(grade) > 0:
            relevant[int(query)][f"{document}.md"] = int(grade)
    # The judgements number the queries by position, not by their <num>.
    queries = dict(enumerate(tagged("title", (dataset / "cran.qry.xml").read_text()), 1))
    index = SearchIndex(View(KnowledgeBase.open(folder)))
    for mode in modes:
        scores = {}
        for number, query in queries.items():
            found = find(index, Request(query, mode=mode))
            grades = [relevant[number].get(Path(each.page.path).name, 0) for each in found]
            scores[number] = gain(grades) / gain(sorted(relevant[number].values(), reverse=True))
        odd, even = ([scores[n] for n in scores if n % 2 == rest] for rest in (1, 0))
        print(
            f"{mode:9} nDCG@10 {mean(odd + even):.3f}  odd {mean(odd):.3f}  even {mean(even):.3f}"
        )


def gain(grades: list[int]) -> float:
    return sum(grade / math.log2(place + 2) for place, grade in enumerate(grades[:10]))


def quoted_errors(kb: KnowledgeBase, page: Page) -> Iterator[str]:
    """Lines that look like a program's error, in symptoms, inline code or plain output."""
    document = kb.pages.document(page.path)
    blocks = (b for b in document.blocks if b.kind == "code" and b.language in ("", "text", "log"))
    lines = [line.strip() for block in blocks for line in block.text.splitlines()]
    lines += as_texts(document.frontmatter.data.get("symptoms")) + [
        span.text for span in document.code
    ]
    return iter(
        dict.fromkeys(line for line in lines if ERROR.search(line) and len(line.split()) > 3)
    )


def altered(error: str, rng: random.Random) -> str:
    error = re.sub(
        r"(?:[\w.~-]*/)+(?=[\w.-])", f"/srv/{rng.choice(['app', 'build', 'ci'])}/", error
    )
    return re.sub(r"\d", lambda digit: rng.choice("0123456789".replace(digit[0], "")), error)


def errors(folders: list[Path]) -> None:
    rng, outcomes = random.Random(0), []
    for kb in map(KnowledgeBase.open, folders):
        index = SearchIndex(View(kb))
        for page in (page for page in kb.pages.all() if page.kind == "troubleshooting"):
            for error in quoted_errors(kb, page):
                query = altered(error, rng)
                first = [each.page.path for each in find(index, Request(query, limit=1))]
                outcomes.append(first == [page.path])
                if not outcomes[-1]:
                    print(f"missed {page.path} for {query[:80]!r}; first was {first}")
    print(f"first for {sum(outcomes)} of {len(outcomes)} errors ({mean(outcomes):.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("test", choices=["cranfield", "errors"])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--modes", default="keyword,semantic,hybrid")
    options = parser.parse_args()
    if options.test == "errors":
        errors(options.folders)
    else:  # a fixed folder, so that a second run finds the embeddings cached
        cranfield(
            options.folders[0],
            Path(tempfile.gettempdir()) / "mem-cranfield",
            options.modes.split(","),
        )


if __name__ == "__main__":
    main()
