"""The English words that say nothing of what a text is about."""

STOP_WORDS = frozenset(
    """a about after all also an and any anyone are as at be been being but by can could did do does
    e.g for from had has have how i i.e if in into is it its me my no not of on or our s should so
    some such t than that the their them then there these they this to us was we were what when
    where which while who why will with would you your""".split()  # noqa: SIM905
)
