"""What a page may hold only so much of."""

from test_site import Built


def test_tags_past_the_limit_of_open_ones_leave_their_text(repo):
    files = {
        "open.md": "<div><blockquote>x" * 600,
        "closed.md": "<blockquote>x</blockquote>" * 600,
        "items.md": "<ul>" + "<li>x" * 600,
    }
    site = Built(repo, files)
    assert site.body("open.html").count("<blockquote>") == 500
    assert "x" * 101 in site.body("open.html")
    assert site.body("closed.html").count("<blockquote>") == 600
    assert site.body("items.html").count("<li>x") == 600
