"""A flow from a store or a pack reads nothing outside it."""

import pytest

from droidsweep.base.errors import BadInput
from droidsweep.flows import load_flow, parse_flow

HEAD = "appId: org.example\n---\n"


@pytest.fixture
def pack(tmp_path):
    (tmp_path / "pack/parts").mkdir(parents=True)
    (tmp_path / "pack/parts/inner.yaml").write_text(HEAD + "- back")
    (tmp_path / "pack-other.yaml").write_text(HEAD + "- back")
    (tmp_path / "pack/link.yaml").symlink_to(tmp_path / "pack-other.yaml")
    return tmp_path / "pack"


def test_a_flow_lists_each_file_that_it_was_read_from_once(pack):
    (pack / "flow.yaml").write_text(HEAD + "- runFlow: parts/inner.yaml\n- runFlow: parts/../parts/inner.yaml")
    assert load_flow(pack / "flow.yaml", within=pack).files == (pack / "flow.yaml", pack / "parts/inner.yaml")


@pytest.mark.parametrize("name", ["../pack-other.yaml", "link.yaml", "{top}/pack-other.yaml", "../missing.yaml"])
def test_an_included_file_outside_the_folder_is_refused(pack, name):
    (pack / "flow.yaml").write_text(f"{HEAD}- runFlow: {name.format(top=pack.parent)}")
    with pytest.raises(BadInput, match=r"flow.yaml:3: .* lies outside"):
        load_flow(pack / "flow.yaml", within=pack)


def test_the_flow_itself_must_be_inside(pack):
    with pytest.raises(BadInput, match="lies outside"):
        load_flow(pack / "link.yaml", within=pack)


def test_text_with_no_path_includes_no_file(pack):
    assert parse_flow(HEAD + "- back").files == ()
    with pytest.raises(BadInput, match="cannot include a file"):
        parse_flow(f"{HEAD}- runFlow: {pack}/parts/inner.yaml")


def test_a_stored_flow_gets_only_the_variables_that_it_is_given(pack, monkeypatch):
    monkeypatch.setenv("CI_TOKEN", "sesame")
    (pack / "flow.yaml").write_text(text := HEAD + "- inputText: ${CI_TOKEN}")
    for load in (
        lambda given: parse_flow(text, given),
        lambda given: load_flow(pack / "flow.yaml", given, within=pack),
    ):
        assert load({"CI_TOKEN": "given"}).secrets == {"CI_TOKEN": "given"}
        with pytest.raises(BadInput, match="has no value"):
            load({})
