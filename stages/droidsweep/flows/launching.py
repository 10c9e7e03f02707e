"""`launchApp`, and the permissions that Maestro sets along the way."""

from collections.abc import Mapping, Sequence

from droidsweep.flows import commands as c
from droidsweep.flows.driver import Driver
from droidsweep.flows.permissions import Policy, grants
from droidsweep.gui import actions as a

_MAIN, _LAUNCHER = "android.intent.action.MAIN", "android.intent.category.LAUNCHER"


def leading_launch(commands: Sequence[c.Command]) -> c.LaunchApp | None:
    """The launch that the reset stands for: nothing but stopping, wiping and scripts comes before it."""
    for command in commands:
        match command.operation:
            case c.Do(a.Stop() | a.ClearState()) | c.Define():
                continue
            case c.Block() if command.name == "runScript":
                continue
            case c.LaunchApp() as launch if not (command.evaluated or launch.extras):
                return launch
            case c.Block(inner, condition, 1) if condition == c.Condition() and not command.evaluated:
                return leading_launch(inner)
        break
    return None


def policy_at_reset(flow: c.Flow, usual: Policy) -> Policy:
    """The permission policy to start the flow with. Maestro's `deny` only revokes, which is our `ask`."""
    launch = leading_launch(flow.commands)
    if launch is None or launch.permissions is None:
        return "grant" if launch and launch.is_exact else usual
    if list(launch.permissions) == ["all"] and launch.permissions["all"] != "grant":
        return launch.permissions["all"] if launch.is_exact else "ask"
    return "grant"  # and `Launcher` takes back the rest


class Launcher:
    def __init__(
        self, driver: Driver, usual: Policy = "grant", *, is_ahead: bool = False, is_fresh: bool = False
    ) -> None:
        """If `is_ahead`, the app was started for the flow's leading launch, and if `is_fresh`, wiped for it."""
        self.is_ahead = is_ahead
        self.is_wiped = False  # and no permission has been set since
        self._driver = driver
        self._usual = usual
        self._is_fresh = is_fresh

    def launch(self, launch: c.LaunchApp) -> None:
        is_leading, self.is_ahead = self.is_ahead, False
        named = launch.permissions
        if is_leading and (not self._is_fresh or named is None or list(named) == ["all"]):
            return
        if named is None:  # Maestro grants all; a run that was told to `ask` or `deny` keeps to that
            named = {"all": "grant"} if self._usual == "grant" and not launch.is_exact else {}
        self.is_wiped |= is_leading or (launch.clear_state and not launch.is_exact)
        if is_leading and not self._changes(named):
            self.is_wiped = False
            return
        if is_leading or launch.clear_state:  # the app's first start must already be under these permissions
            self._driver.perform(a.ClearState())
        elif launch.stop and not isinstance(self._driver.steps[-1].action, a.Stop | a.ClearState):
            self._driver.perform(a.Stop())
        self.set_permissions(named)
        activity = self._driver.session.app.launcher
        with_extras = a.SendIntent("activity", activity, _MAIN, (_LAUNCHER,), extras=launch.extras)
        self._driver.perform(with_extras if launch.extras else a.Launch())

    def set_permissions(self, named: Mapping[str, Policy]) -> None:
        changes, self.is_wiped = self._changes(named), False
        for name, grant in changes.items():
            self._driver.perform(a.SetPermission(name, grant))

    def _changes(self, named: Mapping[str, Policy]) -> dict[str, bool]:
        """The permissions to grant or revoke. Revoking is always repeated, as a prompt may have granted one."""
        session, held = self._driver.session, dict[str, bool]()
        for step in session.steps:
            if isinstance(step.action, a.SetPermission):
                held[step.action.permission] = step.action.granted
            elif isinstance(step.action, a.ClearState):
                held.clear()
        at_reset = session.env.permissions == "grant"
        wanted = grants({"all": "ask", **named} if self.is_wiped else named, session.app.permissions)
        return {name: grant for name, grant in wanted.items() if not (grant and held.get(name, at_reset))}
