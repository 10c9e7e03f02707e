from droidsweep.apk.load import load_app
from droidsweep.cli.demo import sample_file
from droidsweep.techniques.apechecker.sarif import to_sarif
from droidsweep.techniques.apechecker.scan import scan


def test_it_has_what_github_requires_even_for_a_build_without_lines():
    found = scan(load_app(sample_file("sample.apk")))
    suspect = found.suspects[0]
    suspect = suspect.model_copy(update={"chain": (suspect.use.model_copy(update={"line": None}),)})
    [run] = to_sarif(found.model_copy(update={"suspects": (suspect,)}))["runs"]
    for rule in run["tool"]["driver"]["rules"]:
        assert all(0 < len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription", "help"))
    assert run["results"][0]["locations"][0]["physicalLocation"]["region"] == {"startLine": 1}
