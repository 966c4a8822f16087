import references


def test_the_generated_references_are_up_to_date():
    outdated = [p.name for p, text in references.pages().items() if p.read_text("utf-8") != text]
    assert outdated == [], "run `make docs`"
