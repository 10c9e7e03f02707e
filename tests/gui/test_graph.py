from droidsweep.gui.graph import Graph, Sample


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
        return [(node, "".join(edge.label for edge in path)) for node, path in graph.paths("A", usable)]

    assert labels(lambda edge: True) == [("B", "x"), ("C", "y")]
    assert labels(lambda edge: edge.label == "x") == [("B", "x"), ("C", "xx")]
