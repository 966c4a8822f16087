"""Which status a piece of text stands for."""

from collections.abc import Mapping

from mem.kb.vocabulary import STATUS_NAMES, STATUS_STATES, starts_with_word, words

# As an index's heading, each of these may stand for every status in its state.
UMBRELLAS = frozenset({"Open", "Active", "Completed", "Resolved"})


def recognise_status(text: str, extra: Mapping[str, str]) -> tuple[str, str, str]:
    """The status that `text` opens with: the words that say it, its name and its state.

    `extra` holds the config's own statuses, each with its state. All three are empty if unknown.
    """
    plain = words(text[:80])
    if plain in STATUS_NAMES and not extra:
        return plain, STATUS_NAMES[plain], STATUS_STATES[STATUS_NAMES[plain]]
    known = {word: (name, STATUS_STATES[name]) for word, name in STATUS_NAMES.items()}
    known |= {words(name): (name, state) for name, state in extra.items()}
    word = max((w for w in known if w and starts_with_word(plain, w)), key=len, default="")
    return (word, *known[word]) if word else ("", "", "")
