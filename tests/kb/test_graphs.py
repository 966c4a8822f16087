"""The walks, against what their definitions say of small graphs."""

from hypothesis import given
from hypothesis import strategies as st

from mem.kb.graphs import reached, shortest_circle, tangles

PAGES = st.sampled_from("abcdefg")


@given(st.dictionaries(PAGES, st.lists(PAGES, unique=True, max_size=3)))
def test_tangles_are_the_pages_that_lead_to_each_other(graph):
    onward = {p: {far for near in graph[p] for far in reached(graph, near)} for p in graph}
    mutual = {frozenset(q for q in onward[p] if p in onward.get(q, ())) for p in graph}
    assert sorted(map(sorted, tangles(graph))) == sorted(map(sorted, filter(None, mutual)))
    for page in graph:
        circle = shortest_circle(graph, page)
        assert bool(circle) == (page in onward[page])
        assert all(after in graph[circle[n - 1]] for n, after in enumerate(circle))


def test_a_circle_may_be_longer_than_the_stack_is_deep():
    ring = {str(n): [str((n + 1) % 5000)] for n in range(5000)}
    [tangle] = tangles(ring)
    assert shortest_circle(tangle, "0") == list(ring)
