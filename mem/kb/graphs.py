"""Walks along relations between pages. None recurses, as a chain may be thousands long."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Mapping

Graph = Mapping[str, Collection[str]]  # a page that leads nowhere may be left out


def reversed_graph(graph: Graph) -> Graph:
    sources = defaultdict(list)
    for path, following in graph.items():
        for other in following:
            sources[other].append(path)
    return dict(sources)


def reached(graph: Graph, start: str, avoiding: Container[str] = ()) -> Iterator[str]:
    """`start` and all that it leads to, the nearest first."""
    seen, queue = {start}, [start]
    for path in queue:
        yield path
        for other in graph.get(path, ()):
            if other not in seen and other not in avoiding:
                seen.add(other)
                queue.append(other)


def shortest_circle(graph: Graph, start: str) -> list[str]:
    """From `start` to the last page before it comes again. Empty if it never does."""
    came_from, queue = {start: start}, [start]
    for path in queue:
        following = graph.get(path, ())
        if start in following:
            circle = [path]
            while circle[-1] != start:
                circle.append(came_from[circle[-1]])
            return circle[::-1]
        for other in following:
            if other not in came_from:
                came_from[other] = path
                queue.append(other)
    return []


def tangles(graph: Graph) -> Iterator[Graph]:
    """Each largest part in which all pages lead to each other, by Kosaraju's algorithm."""
    backwards, placed = reversed_graph(graph), set[str]()
    for start in reversed(_deepest_first(graph)):
        if start in placed:
            continue
        members = set(reached(backwards, start, avoiding=placed))
        placed |= members
        if len(members) > 1 or start in graph.get(start, ()):
            yield {path: dict.fromkeys(p for p in graph[path] if p in members) for path in members}


def _deepest_first(graph: Graph) -> list[str]:
    """In the order in which a depth-first walk is done with them."""
    done, seen = [], set[str]()
    stack = [("", iter(graph))]  # as if one page led to all
    while stack:
        path, following = stack[-1]
        other = next((each for each in following if each not in seen), None)
        if other is None:
            done.append(path)
            stack.pop()
        else:
            seen.add(other)
            stack.append((other, iter(graph.get(other, ()))))
    return done[:-1]
