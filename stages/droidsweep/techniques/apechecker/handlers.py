"""Section 3.4: the event that makes a callback run. The paper asks Gator; this reads registrations and layouts."""

from collections.abc import Iterator
from functools import cache
from typing import cast

from droidsweep.apk.bytecode import CALLS, Op
from droidsweep.apk.dex import Method
from droidsweep.techniques.apechecker.program import Program, Site
from droidsweep.techniques.apechecker.suspect import Event, Gesture
from droidsweep.techniques.apechecker.values import Call, Const, Frame, Made, Value, Values


def _table(**callbacks: str) -> dict[str, Gesture]:
    return {name: cast(Gesture, key.replace("_", "-")) for key, names in callbacks.items() for name in names.split()}


_HANDLERS = _table(
    tap="onClick doClick onCheckedChanged onPreferenceClick onPreferenceTreeClick onPreferenceChange onTouch",
    long_tap="onLongClick",
    row="onItemClick onListItemClick onChildClick onGroupClick",
    long_row="onItemLongClick",
    menu="onOptionsItemSelected onMenuItemSelected onMenuItemClick onNavigationItemSelected",
    context_menu="onContextItemSelected onActionItemClicked",
    type="afterTextChanged onTextChanged onQueryTextChange",
    enter="onEditorAction onQueryTextSubmit onKey",
    select="onItemSelected",
    refresh="onRefresh",
    back="onBackPressed handleOnBackPressed onCancel",
)
_LIFECYCLE = _table(
    result="onActivityResult",
    restart="onRestart onPause onStop onSaveInstanceState",
    rotate="onDestroy onDestroyView onDetach onRestoreInstanceState onConfigurationChanged",
)
_BUTTONS = {"setPositiveButton": "button1", "setNegativeButton": "button2", "setNeutralButton": "button3"}
_ANDROID_IDS = {0x01020019: "button1", 0x0102001A: "button2", 0x0102001B: "button3"}
_FIRST_APP_ID = 0x7F000000


class Handlers:
    def __init__(self, program: Program, values: Values) -> None:
        self._program, self._values = program, values
        self.registration = cache(self._registration)

    def event(self, site: Site, made_at: Site | None) -> Event | None:
        """The event that runs the site's method as far as the site. `made_at` is where a listener is made."""
        method = site.body.method
        if self._program.is_screen(method.owner.name) and method.name in _LIFECYCLE:
            return Event(gesture=_LIFECYCLE[method.name])
        layouts = self._program.layouts
        if method.name not in _HANDLERS and (declared := layouts.handled_by(method.name)):
            return Event(
                gesture="menu" if declared[0].tag == "item" else "tap",
                ids=_distinct(layouts.id_name(widget.id) for widget in declared),
                labels=_distinct(layouts.text(widget.label) for widget in declared),
            )
        event = self.registration(made_at) if made_at else self._registration_of_self(method)
        if method.name in _HANDLERS:
            return self.narrowed(event.model_copy(update={"gesture": _HANDLERS[method.name]}), site)
        return event if event.ids and made_at and method.name in ("run", "invoke", "accept") else None

    def narrowed(self, event: Event, site: Site) -> Event:
        """Narrows the event to the widget ids that the handler compares on the way to the site."""
        numbers = list(self._compared_ids(site))
        if not numbers:
            return event
        layouts = self._program.layouts
        labels = (layouts.menu_title(number) or self._added_title(site, number) for number in numbers)
        named = self._named(event.gesture, numbers)
        return named.model_copy(update={"labels": _distinct(labels)})

    def _compared_ids(self, site: Site) -> Iterator[int]:
        body = site.body
        for branch, towards in body.decisions(site.at):
            call, ways = Call(Frame(body), branch), body.jumps(branch)
            sources = range(len(call.instruction.sources))
            values = [value for source in sources for value in self._values.of(call, source, widely=False)]
            if not any(isinstance(value, Call) and value.member.name in ("getId", "getItemId") for value in values):
                continue
            if call.instruction.op is Op.SWITCH:
                yield from (key for key, way in zip(call.instruction.operand, ways, strict=False) if way in towards)
            elif ways[0 if call.instruction.operand == "==" else -1] in towards:
                yield from _numbers(values) if len(sources) > 1 else [0]

    def _added_title(self, handler: Site, item_id: int) -> str:
        """The title of a menu item that the handler's class adds with Menu.add(group, id, order, title)."""
        for method in handler.body.method.owner.methods.values():
            for call in self._calls(method):
                if (
                    call.member.name == "add"
                    and "Menu" in call.member.cls
                    and self._values.constants(call, 2) == {item_id}
                ):
                    return next(map(self._program.layouts.text, self._values.constants(call, 4) or ()), "")
        return ""

    def _registration(self, made_at: Site) -> Event:
        """The event of a listener, from the first call that it is handed to."""
        for call in self._calls(made_at.body.method):
            sources = range(1, len(call.instruction.sources))
            if any(made_at.at in made_at.body.origins(call.at, source) for source in sources):
                return self._widgets(call)
        return self._registrations_in(made_at.body.method, made_at.instruction.operand, "setOn")

    def _registration_of_self(self, handler: Method) -> Event:
        return self._registrations_in(handler, handler.owner.name, f"setOn{handler.name[2:]}")

    def _registrations_in(self, member: Method, listener: str, prefix: str) -> Event:
        """The event of a listener, from its registrations in the methods of the member's class."""
        events = []
        for method in member.owner.methods.values():
            for call in self._calls(method):
                if call.member.name.startswith(prefix):
                    given = self._values.of(call, 1)
                    if any(isinstance(value, Made) and value.cls == listener for value in given):
                        events.append(self._widgets(call))
        return Event(gesture="tap", ids=_distinct(name for event in events for name in event.ids))

    def _widgets(self, registration: Call) -> Event:
        if registration.member.name in _BUTTONS:
            return Event(gesture="tap", ids=(_BUTTONS[registration.member.name],))
        numbers = []
        for source in range(len(registration.instruction.sources)):
            for value in self._values.of(registration, source):
                inner = range(len(value.instruction.sources)) if isinstance(value, Call) else ()
                found = [v for n in inner if isinstance(value, Call) for v in self._values.of(value, n, widely=False)]
                numbers += _numbers([value, *found])
        return self._named("tap", numbers)

    def _named(self, gesture: Gesture, numbers: list[int]) -> Event:
        own = self._program.layouts.id_name
        names = (own(number) if number >= _FIRST_APP_ID else _ANDROID_IDS.get(number, "") for number in numbers)
        return Event(gesture=gesture, ids=_distinct(names))

    def _calls(self, method: Method) -> Iterator[Call]:
        if body := self._program.bodies.get(method):
            frame = Frame(body)
            yield from (Call(frame, at) for at, instruction in enumerate(body.instructions) if instruction.op in CALLS)


def _numbers(values: list[Value]) -> list[int]:
    return [value.value for value in values if isinstance(value, Const) and isinstance(value.value, int)]


def _distinct(words: Iterator[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, words)))
