import pytest

from tests.support.trees import button, checkbox, column, field, label, row, tree

SCREEN = tree(
    row(column(label("pad"), label("Item low")), label("Item high")),  # 1 to 5
    label("Save"),  # 6
    button("Save", id="save"),  # 7
    column(label("Price (net)", id="price"), description="Price (net)", id="card"),  # 8, 9
    row(field("two\nlines", hint="Name"), checkbox("Sync", True), button("+1", enabled=False)),  # 10 to 13
)


@pytest.mark.parametrize(
    ("selector", "position"),
    [
        ("sAVE", 7),  # any letter case, and a clickable widget first
        ("Sav", None),
        ("Item.*", 4),
        ("{text: Item.*, index: 0}", 5),  # from the top, not in tree order
        ("{text: Item.*, index: -1}", 4),
        ("{text: Item.*, index: 2}", None),
        ("Price (net)", 9),  # equal to the pattern; and the deepest match
        (r"'\QPrice (\E\p{L}+\)'", 9),
        ("'+1'", 13),  # no valid pattern
        ("two lines", 11),
        ("two.*", 11),
        ("Name", 11),
        ("{id: save}", 7),
        ("{id: '.*:id/sa.e'}", 7),
        ("{id: save, text: Sync}", None),
        ("{checked: true}", 12),
        ("{enabled: false}", 13),
        ("{text: Sync, focused: true}", None),
        ("{text: Save, above: {id: save}}", 6),
        ("{text: Item.*, below: pad}", 4),
        ("{rightOf: Sync}", 13),
        ("{leftOf: Sync, below: {id: card}}", 11),
        ("{containsChild: Sync}", 10),
        ("{containsDescendants: [Item low, Item high], index: -1}", 1),
        ("{text: '.+', childOf: {id: card}}", 9),
        ("{text: Save, childOf: {id: card}}", None),
    ],
)
def test_selectors_mean_what_they_mean_in_maestro(load, selector, position):
    (command,) = load(f"- tapOn: {selector}").commands
    assert command.operation.selector.find(SCREEN) == position
