import pytest

from droidsweep.execute.hints import Hints, read_hints
from droidsweep.gui.actions import BoundAction, SetText, Target
from tests.support.trees import PACKAGE, field, label, tree


@pytest.mark.parametrize(
    ("shown", "line", "typed"),
    [
        ("Postcode:", "Postcode: SW1", "SW1"),
        ("Postcode: ", "Postcode:: SW1", "SW1"),
        ("Postcode", "Postcode:: SW1", "SW1"),
        ("Postcode:", "postcode:SW1", "SW1"),
        ("Code postal\u00a0:", "Code postal : 75001", "75001"),
        ("Pre\u0301nom\u202f:", "Prénom: Zoé", "Zoé"),
        ("邮编：", "邮编：100000", "100000"),
        ("邮编：", "邮编: 100000", "100000"),
        ("Time (hh:mm):", "Time (hh:mm): 12:30", "12:30"),
        ("Server:", "Server:http://127.0.0.1:80", "http://127.0.0.1:80"),
        ("Note:", "Note: a: b", "a: b"),
        ("Note:", "Note:", ""),
        ("Note:", f"{PACKAGE}:id/entry:tight", "tight"),
        ("Postcode of birth:", "Postcode: SW1", "unhinted"),
    ],
)
def test_a_hint_matches_a_label_with_or_without_its_colon(tmp_path, shown, line, typed):
    (tmp_path / "hints.txt").write_text(line, encoding="utf-8")
    form = tree(label(shown), field(id="entry"))
    entry = BoundAction(SetText(Target.of(form, 2), "unhinted"), 2)
    assert Hints(list(read_hints(tmp_path / "hints.txt"))).applied(entry, form).action.text == typed
