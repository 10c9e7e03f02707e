import pytest

from droidsweep.gui.hierarchy import MAX_DEPTH, MAX_WIDGETS, Unreadable, front_window, parse_dump
from droidsweep.gui.tree import Flag


def node(inside="", bounds="[0,0][1080,1920]", **attributes):
    attributes = {"package": "org.example", "class": "android.view.View", "bounds": bounds} | attributes
    return "<node " + " ".join(f'{name}="{value}"' for name, value in attributes.items()) + f">{inside}</node>"


def dump(*roots):
    return f"<?xml version='1.0' encoding='UTF-8' ?>\n<hierarchy rotation=\"0\">{''.join(roots)}</hierarchy>"


def tree_of(text):
    return front_window(parse_dump(text)).tree()


def test_an_empty_field_does_not_take_its_hint_for_text():
    field = {"class": "android.widget.EditText", "hint": "Name"}
    _, empty, filled = tree_of(dump(node(node(text="Name", **field) + node(text="Ada", **field))))
    assert (empty.text, empty.hint, filled.text) == ("", "Name", "Ada")
    assert empty.has(Flag.EDITABLE)


def test_the_front_window_is_the_same_in_any_order():
    bar = node(bounds="[0,0][1080,63]", package="com.android.systemui")
    keyboard = node(bounds="[0,0][1080,1920]", package="com.android.inputmethod.latin")
    popup = node(bounds="[500,80][1070,400]", text="menu")
    for roots in (bar, keyboard, node(), popup), (popup, node(), keyboard, bar):
        tree = tree_of(dump(*roots))
        assert tree[0].text == "menu"
        assert tree.floating
    assert not tree_of(dump(bar, node(bounds="[0,63][1080,1920]"))).floating


def test_children_side_by_side_mean_that_it_scrolls_sideways():
    row = node(bounds="[0,0][500,90]") + node(bounds="[500,0][1000,90]")
    column = node(bounds="[0,0][500,90]") + node(bounds="[0,90][500,180]")
    assert tree_of(dump(node(row, scrollable="true")))[0].has(Flag.HORIZONTAL)
    assert not tree_of(dump(node(column, scrollable="true")))[0].has(Flag.HORIZONTAL)


def test_what_android_writes_but_xml_forbids_is_read():
    text = dump(node(text="&#55357;&#56832;&#0;\x01&#10;&#55357;", bounds="[900,2147483647][-5,-2147483648]"))
    [widget] = tree_of(f"WARNING: linker\n{text}UI hierchary dumped to: /dev/tty\n")
    assert widget.text == "😀\ufffd\ufffd\n\ufffd"
    assert (widget.right, widget.bottom) == (widget.left, widget.top)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('<!DOCTYPE h [<!ENTITY a "b">]><hierarchy><node text="&a;"/></hierarchy>', "entities are never expanded"),
        (dump(node())[:-20], "cut short or broken at line 2"),
        (dump("<node>" * (MAX_DEPTH + 1) + "</node>" * (MAX_DEPTH + 1)), "limit of 256 levels"),
        (dump(node("<node/>" * MAX_WIDGETS)), "limit of 50,000 widgets"),
        (dump(node(bounds="0,0,5,5")), "has the bounds"),
    ],
    ids=["entity", "cut", "deep", "wide", "bounds"],
)
def test_a_bad_dump_is_refused_with_its_cause(text, reason):
    with pytest.raises(Unreadable, match=reason):
        parse_dump(text)
