"""Our handler works wherever python-frontmatter takes one."""

import frontmatter

from mem.markdown.frontmatter import YamlHandler, read_frontmatter


def test_the_library_reads_and_writes_with_it():
    text = "---\nversion: '1.10'\ntags: [a, b]\ndate: 2026-02-30\n---\n\n# Title"
    post = frontmatter.loads(text.replace("'", ""), handler=YamlHandler())
    assert post.metadata == {"version": "1.10", "tags": ["a", "b"], "date": "2026-02-30"}
    assert frontmatter.dumps(post) == text


def test_positions_count_from_the_start_of_the_page():
    text = "\r\n---\r\na: é\r\nb: two\r\n...\r\n  body\r\n"
    read = read_frontmatter(text)
    place = read.places["b",]
    assert (text[place.key], text[place.start : place.end]) == ("b", "two")
    assert (text[read.closing : read.end], text[read.end :]) == ("...\r\n", "  body\r\n")
