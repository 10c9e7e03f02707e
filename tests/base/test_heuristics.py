from droidsweep.base.heuristics import WITHOUT, Heuristic


def test_a_heuristic_is_on_unless_the_environment_has_its_whole_name(monkeypatch):
    form, forms = Heuristic("a.form", ""), Heuristic("a.forms", "")
    assert form
    monkeypatch.setenv(WITHOUT, "b.other,a.forms")
    assert form
    assert not forms
    assert (form.uses, forms.uses) == (2, 1)
