"""Gives the inputs of a screen other values, for work that ran and did no harm with those that it found."""

from random import Random

from droidsweep.execute.session import Session
from droidsweep.gui import actions as a
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens.inputs import Inputs, Style
from droidsweep.screens.options import Option, bind, options

_AT_ONCE = 3
_STYLES = (Style.VALID, Style.HUGE, Style.MALFORMED)
_VALUES = (a.SetText.kind, a.MoveSeekBar.kind, a.SetNumber.kind)


def vary(session: Session, variation: int) -> bool:
    """Changes a few inputs; each variation draws other ones, and other values. False if the screen has none."""
    inputs = Inputs(Random(variation))
    count = len(_inputs(session))
    for index in sorted(inputs.rng.sample(range(count), min(count, _AT_ONCE))):
        if index < len(found := _inputs(session)) and (tree := session.current.tree):
            session.perform(bind(found[index], tree, inputs, _STYLES[variation % len(_STYLES)]))
            if _is_drop_down(tree, found[index]):
                _choose_a_row(session, inputs)
    return count > 0


def _offered(session: Session) -> list[Option]:
    tree = None if session.current.failures else session.current.tree
    return options(tree, session.device.profile) if tree else []


def _inputs(session: Session) -> list[Option]:
    tree = session.current.tree
    return [option for option in _offered(session) if tree and _is_input(tree, option)]


def _is_input(tree: Tree, option: Option) -> bool:
    toggles = option.kind == a.Tap.kind and tree[option.position or 0].has(Flag.CHECKABLE)
    return option.kind in _VALUES or toggles or _is_drop_down(tree, option)


def _is_drop_down(tree: Tree, option: Option) -> bool:
    return option.kind == a.Tap.kind and tree[option.position or 0].cls.endswith("Spinner")


def _choose_a_row(session: Session, inputs: Inputs) -> None:
    rows = [option for option in _offered(session) if option.kind == a.Tap.kind]
    if rows and (tree := session.current.tree) and tree.floating:
        session.perform(bind(inputs.rng.choice(rows), tree, inputs))
