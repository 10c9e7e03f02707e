import pytest

from droidsweep.failures.owners import Owner, owner_of


@pytest.mark.parametrize(
    ("cls", "package", "owner"),
    [
        ("org.acme.notes.Main", "org.acme.notes.debug", Owner.APP),
        ("org.acme.common.Dates", "org.acme.notes", Owner.VENDOR),
        ("org.other.Dates", "org.acme.notes", Owner.OTHER),
        ("widgets.provider.Note", "widgets.notes", Owner.VENDOR),
        ("io.github.other.Dates", "io.github.acme.notes", Owner.OTHER),
    ],
)
def test_code_of_the_app_s_maker_is_told_from_other_code(cls, package, owner):
    assert owner_of(cls, package) is owner
