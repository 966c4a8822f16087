"""The words that `mem` understands in a page's keys, headings and markers."""

import re
from collections.abc import Mapping
from functools import lru_cache

from mem.base.patterns import regex


def by_word(groups: Mapping[str, str]) -> dict[str, str]:
    """From "name: its synonyms, comma-separated" to "word: name"."""
    return {
        word: name
        for name, words in groups.items()
        for word in (name.lower(), *filter(None, map(str.strip, words.split(","))))
    }


KNOWN_KEYS = frozenset(
    """title description status date updated verified closed topic queries tags files visibility
    workstream related_tasks supersedes superseded_by priority assignee depends_on parent source
    verified_code remembered last_learning
    """.split()  # noqa: SIM905
)
# What a frontmatter key or a `Label: value` line stands for.
FIELD_NAMES = by_word(
    {
        "status": "state, current status, estado, statut, статус, 状态, ステータス",
        "date": "created, created date, created at, date created, fecha, datum, дата, 日期",
        "updated": """last updated, updated date, updated at, modified, last modified, lastmod,
            последнее обновление""",
        "verified": "last verified, last reviewed",
        "closed": "closed at, closed date, completed, completed date",
        "superseded_by": "superseded by, superceded by, replaced by",
        "supersedes": "supercedes, replaces",
        "description": "summary",
        "tags": "labels",
        "depends_on": "depends on, deps, dependencies, blocked by",
        "close_reason": "close reason",
    }
)

# A heading counts as a section when it starts with, or is joined by "and" to, one of its words.
_SECTIONS = {
    "context": """background, problem, problem statement, motivation, issue, situation, why,
        purpose, environment, contexto, kontext, contexte, контекст, проблема, назначение, 背景,
        上下文, 问题, コンテキスト""",
    "decision": """decisions, outcome, decision outcome, chosen option, chosen solution, resolution,
        proposal, solution, rule, decisión, decisão, entscheidung, décision, решение, решения,
        правило, 决策, 决定, 決定""",
    "decision outcome": "chosen option",  # the mark of a MADR record
    "rationale": """reasoning, reasons, justification, why, decision drivers, drivers,
        pros and cons, justificación, begründung, обоснование, 理由""",
    "alternatives considered": """alternatives, options, considered options, rejected alternatives,
        other options, alternativas, opciones, alternativen, рассмотренные варианты,
        возможные варианты, варианты, альтернативы, 备选方案, 替代方案""",
    "consequences": """implications, impact, trade offs, tradeoffs, positive consequences,
        negative consequences, consecuencias, konsequenzen, conséquences, последствия, влияние,
        后果, 影响""",
    "follow up": "followup, follow ups, next steps, action items",
    "symptom": """symptoms, problem, problems, error, errors, issue, what happened, observed,
        exact error, exact symptom, observed behaviour, what you see, how it shows,
         failure, síntoma, síntomas, problema, symptome, symptôme,
        симптом, симптомы, проблема, ошибка, 症状, 现象, 问题""",
    "cause": """causes, root cause, root causes, known cause, suspected cause, likely cause,
        probable cause, reason, diagnosis, why, analysis, causa, ursache, причина, 原因, 根因""",
    "solution": """solutions, fix, fixes, resolution, resolutions, workaround, mitigation, remedy,
        remediation, working solution, how to fix, what to do, what worked, recovery,
        resolved by, fixed by, solución, lösung, решение, 解决, 修复""",
    "related files": "files, affected files, source files, files changed, files modified, related",
    "goal": "description, objective, summary, purpose, objetivo, ziel, цель, 目标",
}
SECTION_NAMES = frozenset(_SECTIONS)
_BY_FIRST_LETTER: dict[str, list[tuple[str, str]]] = {}
for _name, _aliases in _SECTIONS.items():
    for _alias in (_name, *map(str.strip, _aliases.split(","))):
        _BY_FIRST_LETTER.setdefault(_alias[0], []).append((_name, _alias))
# These start with a section's word and mean something else.
_NOT_SECTIONS = {"decision": ("decision drivers", "decision makers", "decision date")}

# The HTML that a page may hold: about what GitHub allows.
HTML_ELEMENTS = frozenset(
    """a abbr b bdo blockquote br caption center cite code dd del details dfn div dl dt em
    figcaption figure h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p picture pre q rp rt ruby s
    samp small span strike strong sub summary sup table tbody td tfoot th thead time tr tt u ul
    var wbr
    """.split()  # noqa: SIM905
)

MARKERS = (
    "Unverified",
    "Needs confirmation",
    "Inferred from code",
    "Confirmed by runtime test",
    "Deprecated",
    "TODO",
)
# The markers that ask somebody to come back.
OPEN_MARKERS = frozenset({"Unverified", "Needs confirmation", "TODO"})
_NOTHING = regex(
    r"""$ | (?:null|nil|no|na|false|ninguno|keine|нет|无)$
      | (?:none|nothing|n\ a)(?:$|\ (?!of\ the))
      | (?:currently\ none|not\ blocked|not\ applicable|no\ longer|unblocked)\b
      | (?:there\ are\ )?no\ (?:\w+\ )?(?:blockers?|blocking|dependenc)""",
    re.VERBOSE,
)


@lru_cache(maxsize=4096)  # most are headings, which pages from one template share
def words(text: str) -> str:
    """Lower-case words with one space between them: no markup, emoji or punctuation."""
    return " ".join(re.findall(r"[^\W_]+(?:'[^\W_]+)?", text.lower().replace("’", "'")))


@lru_cache(maxsize=4096)
def field_name(key: str) -> str:
    """The one spelling of a key: `Last-Updated` is `updated`, `Depends on` is `depends_on`."""
    plain = words(key)
    return FIELD_NAMES.get(plain) or plain.replace(" ", "_")


@lru_cache(maxsize=4096)
def section_names(heading: str) -> frozenset[str]:
    """The heading's own words, and every known section that it stands for."""
    own = words(heading)
    parts = [
        re.sub(r"^(?:\d+ )*(?:the )?", "", words(part))
        for part in re.split(r"(?i) and | y | und | et | и |[&/,(与和]", heading)
    ]
    known = {
        name
        for part in parts
        for name, alias in _BY_FIRST_LETTER.get(part[:1], ())
        if starts_with_word(part, alias) and not part.startswith(_NOT_SECTIONS.get(name, ()))
    }
    return frozenset({own, *known})


def starts_with_word(text: str, word: str) -> bool:
    # Chinese and Japanese put no space after a word.
    return text.startswith(word) and (text[len(word) : len(word) + 1] in " " or word >= "\u3040")


def says_nothing(text: str) -> bool:
    """`None`, `n/a`, `-`, `No blockers` and the like, where something could have been named."""
    return bool(_NOTHING.match(words(text[:200])))
