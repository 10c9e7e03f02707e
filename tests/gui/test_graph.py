from droidsweep.gui.graph import Graph, Sample, shortest_paths


def graph_of(*edges):
    graph = Graph(keep=2)
    for stamp, (source, label, target) in enumerate(edges):
        graph.add(source, label, target, Sample(f"step {stamp}", stamp))
    return graph


def test_an_edge_keeps_its_latest_distinct_steps_and_the_count_of_all():
    graph = Graph(keep=2)
    for stamp, step in enumerate("aabca"):
        edge = graph.add("A", "x", "B", Sample(step, stamp))
    assert edge.samples == [Sample("c", 3, 4), Sample("a", 4, 1)]
    assert edge.count == 5


def test_removing_a_node_returns_each_of_its_edges_once():
    graph = graph_of("AxB", "ByB", "BxC", "AyC", ("B", "z", None))
    assert sorted(edge.source + edge.label for edge in graph.remove("B")) == ["Ax", "Bx", "By", "Bz"]
    assert [(edge.source, edge.target) for edge in graph] == [("A", "C")]
    assert len(graph.entering("C")) == 1


def test_paths_are_shortest_and_take_only_usable_edges():
    graph = graph_of("AxB", "BxC", "AyC", "CxA", ("A", "z", None))

    def labels(usable):
        paths = shortest_paths("A", graph.neighbours, usable=usable)
        return [(node, "".join(edge.label for edge in path)) for node, path in paths]

    assert labels(lambda edge: True) == [("A", ""), ("B", "x"), ("C", "y")]
    assert labels(lambda edge: edge.label == "x") == [("A", ""), ("B", "x"), ("C", "xx")]


def test_the_cheapest_path_from_any_start_wins_and_of_equal_ones_the_first_found():
    edges = {"A": [(5, "C"), (1, "B")], "Z": [(3, "D")], "B": [(1, "C"), (2, "D")], "C": [], "D": []}
    found = list(shortest_paths("AZ", edges.get, cost=lambda edge: edge))
    assert found == [("A", ()), ("Z", ()), ("B", (1,)), ("C", (1, 1)), ("D", (3,))]


def test_an_endless_graph_is_searched_lazily_or_up_to_a_limit():
    def children(number):
        return [("l", 2 * number), ("r", 2 * number + 1)]

    assert next(path for node, path in shortest_paths([1], children) if node == 6) == ("r", "l")
    assert [node for node, _ in shortest_paths([1], children, limit=4)] == [1, 2, 3, 4, 5]
