"""What the diagnosis stage makes of the failures that it meets itself, and of those that are known."""

from dataclasses import replace
from functools import partial

from droidsweep.history.outcome import outcome_of
from tests.support.fake_app import Crash, ScriptedApp
from tests.support.fake_device import FakeDevice
from tests.support.sweeps import fake_sweep, opener, query
from tests.support.trees import button, column


class Wizard(ScriptedApp):
    """Finish crashes in one way after Prepare, and in another without it."""

    def render(self):
        prepare = button("Prepare", id="prepare", on_tap=partial(self.data.update, ready=True))
        return column(prepare, button("Finish", id="finish", on_tap=self.finish))

    def finish(self):
        raise Crash("java.lang.IllegalStateException", f"MainActivity.{'save' if self.data else 'load'}")


def test_a_crash_that_only_shortening_meets_is_a_finding(tmp_path):
    (tmp_path / "steps.yaml").write_text("appId: any\n---\n- launchApp\n- tapOn: Prepare\n- tapOn: Finish\n")
    (tmp_path / "app.toml").write_text('[stress]\nmethod = "scripted"\nscripts = ["steps.yaml"]\n')
    root = tmp_path / "store"
    sweep = fake_sweep(root, opener(Wizard), techniques="appdoctor", config=tmp_path / "app.toml")
    assert query(root, "SELECT count(*) FROM failures JOIN traces USING (trace) WHERE stage != 'diagnosis'") == [(1,)]
    found = {(f["top_app_frame"][-4:], f["verdict"], f["steps"], f["severity"]) for f in outcome_of(sweep).listed}
    assert found == {("save", "verified", 2, "major"), ("load", "verified", 1, "major")}


def test_a_crash_that_only_warm_restarts_show_is_no_finding(tmp_path):
    class Warm(FakeDevice):
        """Finish crashes unless the start was cold."""

        def __init__(self, script):
            super().__init__(script)
            self.profile = replace(self.profile, restarts_warm=True)

        def reset(self, app, env):
            self.script = type("Cold", (Wizard,), {"finish": lambda _: None}) if env.cold else Wizard
            return super().reset(app, env)

    sweep = fake_sweep(tmp_path, lambda *_: Warm(Wizard), techniques="ape")
    assert outcome_of(sweep).listed == []
    assert set(query(tmp_path, "SELECT verdict, contains(evidence, 'cold start') FROM findings")) == {("pruned", True)}
