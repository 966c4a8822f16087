"""The kinds that `new` takes. Help needs them, so this loads only their table."""

from mem.kb.kinds import KIND_WORDS, KINDS

NEW_KINDS = [w for w, kind in KIND_WORDS.items() if KINDS[kind].can_be_new and w != "learning"]
