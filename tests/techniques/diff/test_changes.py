"""Sweeps of one scripted build against another."""

import json

import pytest
from typer.testing import CliRunner

from droidsweep.base.errors import BadInput
from droidsweep.cli.app import app
from droidsweep.history.outcome import outcome_of, views_of
from droidsweep.report import write_reports
from droidsweep.runner import local
from droidsweep.runner.registry import STAGES
from tests.support.sweeps import Unwatched

pytestmark = pytest.mark.slow


def listed(sweep):
    return [finding for finding in outcome_of(sweep).listed if finding["open"]]


def run(shops, *words):
    return CliRunner().invoke(app, [*map(str, words), "--store", str(shops.store.root)])


@pytest.mark.parametrize(
    ("options", "severity", "words"),
    [
        ({"price": 3}, "major", "it shows “Total: 3” instead of “Total: 2”"),
        ({"wait": "9:30"}, "major", "“Delivery in 9:30” instead of “Delivery in 2:30”"),
        ({"rate": 13}, "major", "“Conversion: 13” instead of “Conversion: 12”"),
        ({"dead": True}, "major", "Tap “Done” in SettingsActivity: nothing happens"),
        ({"sound": True}, "major", "“Sound” is checked instead of unchecked"),
        ({"share": False}, "major", "“Share” is gone"),
        ({"descending": True}, "major", "the order is"),
        ({"forgets": True}, "major", "is gone"),
        ({"add": "New"}, "minor", "At launch: it shows “New” instead of “Add”"),
    ],
)
def test_one_cause_is_one_finding_whose_flow_tells_the_builds_apart(shops, options, severity, words):
    old, new = shops.build("1.0"), shops.build("2.0", **options)
    sweep = shops.sweep(new, old, budget="800ev")
    (found,) = listed(sweep)
    assert (found["kind"], found["verdict"], found["severity"]) == ("changed", "suspect", severity)
    assert words in found["title"]
    assert [run(shops, "replay", found["finding"], "--apk", apk, "--api", 35).exit_code for apk in (old, new)] == [0, 1]
    assert outcome_of(sweep).exit_status == 0


@pytest.mark.parametrize("options", [{"add_id": "create", "moved": True}, {"built": "2024-02-06", "wait": "2:31"}])
def test_a_moved_widget_a_build_date_and_a_moment_are_no_change(shops, options):
    sweep = shops.sweep(shops.build("2.0", **options), shops.build("1.0"), techniques="diff,upgrade")
    assert listed(sweep) == []
    assert views_of(sweep).column("SELECT sum(len(seqs)) FROM pairs")[0] > 100


def test_what_varies_on_one_build_is_masked_and_hides_no_other_change(shops):
    sweep = shops.sweep(shops.build("2.0", random_tip=True, rate=13), shops.build("1.0", random_tip=True))
    assert ["Conversion: 13" in finding["title"] for finding in listed(sweep)] == [True]


def test_it_goes_on_past_a_harmless_change_and_ranks_the_regression_first(shops):
    sweep = shops.sweep(shops.build("2.0", add="New", add_id="new", price=3), shops.build("1.0"))
    assert [finding["severity"] for finding in listed(sweep)] == ["major", "minor"]
    rows = views_of(sweep).rows("SELECT activity, widget, old, new FROM changes WHERE widget = 'total'")
    assert [(row["old"], row["new"]) for row in rows] == [("Total: 2", "Total: 3")]


def test_a_form_is_left_in_each_way_after_each_way_into_it(shops):
    sweep = shops.sweep(shops.build("2.0", keeps_copy=True), shops.build("1.0"), budget="900ev")
    (found,) = listed(sweep)
    assert "Tap “Add” in MainActivity" in found["title"]
    assert "is shown, and was not" in found["title"]


def test_a_redesigned_page_is_one_finding_but_for_its_dead_button(shops):
    sweep = shops.sweep(shops.build("2.0", redesign=True, dead=True), shops.build("1.0"), budget="900ev")
    dead, redesign = listed(sweep)
    assert "nothing happens" in dead["title"]
    assert "more changes" in redesign["title"]


def test_another_tab_is_one_finding_whatever_is_on_it(shops):
    (found,) = listed(shops.sweep(shops.build("2.0", tab="Account"), shops.build("1.0", tab="Look")))
    assert "“Look” is not selected instead of selected" in found["title"]


def test_one_change_for_each_row_is_one_finding(shops):
    stock = ("Quince", "Medlar", "Sloe")
    sweep = shops.sweep(shops.build("2.0", stock=stock, shows_choice=False), shops.build("1.0", stock=stock))
    assert len(listed(sweep)) == 1
    assert len({row["title"] for row in views_of(sweep).rows("FROM violations")}) > 1


def test_a_wrong_value_is_listed_before_a_missing_button_that_shows_sooner(shops):
    sweep = shops.sweep(shops.build("2.0", share=False, price=3), shops.build("1.0"))
    assert ["Total: 3" in finding["title"] for finding in listed(sweep)] == [True, False]


def test_diagnosis_is_left_little_while_nothing_differs(shops):
    sweep = shops.sweep(shops.build("2.0"), shops.build("1.0"))
    assert views_of(sweep).column("SELECT sum(len(seqs)) FROM pairs")[0] > 0.4 * 700


def test_the_reports_show_both_builds_and_keep_their_words_as_text(shops):
    sweep = shops.sweep(shops.build("2.0", add="<b>New</b> @all"), shops.build("1.0"))
    page = write_reports(sweep)
    html, summary = page.read_text(), page.with_name("summary.md").read_text()
    assert "The old build" in html and "The new build" in html and "<b>New</b>" not in html
    assert "`add: “Add” → “<b>New</b> @all”`" in summary and "compared with version 1.0" in summary


def test_a_plain_sweep_compares_with_its_baseline_and_a_retry_with_the_same(shops):
    plain = {"techniques": None, "budget": "900ev"}
    assert "paired-runs" not in shops.sweep(shops.build("1.0"), **plain).record.stages
    new = shops.build("2.0", add="New")
    for _ in range(2):
        assert [row["kind"] for row in listed(shops.sweep(new, **plain)) if row["novelty"] == "new"] == ["changed"]


def test_intended_accepts_that_change_and_not_the_next(shops):
    shops.sweep(shops.build("1.0"), techniques="ape", budget="50ev")
    strict = {"fail_on": "suspect", "channel": "feature", "against": "main"}
    first = shops.sweep(shops.build("2.0", price=3), **strict)
    assert outcome_of(first).exit_status == 1
    assert "Accepted 1 change" in run(shops, "triage", "all", "intended").stdout
    assert outcome_of(shops.sweep(shops.build("2.1", price=3), **strict)).exit_status == 0
    later = shops.sweep(shops.build("2.2", price=5), **strict)
    assert ["“Total: 5”" in finding["title"] for finding in listed(later)] == [True]
    assert outcome_of(later).exit_status == 1


def test_an_accepted_change_hides_no_later_one_on_its_screen(shops):
    shops.sweep(shops.build("1.0"), techniques="ape", budget="50ev")
    branch = {"channel": "feature", "against": "main", "budget": "400ev"}
    shops.sweep(shops.build("2.0", wait="9:30"), **branch)
    run(shops, "triage", "all", "intended")
    (found,) = listed(shops.sweep(shops.build("2.1", wait="9:30", rate=13), **branch))
    assert "“Conversion: 13”" in found["title"]


def test_a_number_beside_the_version_is_no_release_stamp(shops):
    old, new = shops.build("1.0.1", rate=1200, footer="v1.0.1"), shops.build("2.0.1", rate=1300, footer="v2.0.1")
    (found,) = listed(shops.sweep(new, old, budget="400ev"))
    assert "“Conversion: 1300”" in found["title"]


def test_a_regression_stays_open_until_it_is_fixed_and_a_rewording_lapses(shops):
    shops.sweep(shops.build("1.0"), techniques="ape", budget="50ev")
    assert len(listed(shops.sweep(shops.build("2.0", dead=True, add="New")))) == 2
    (kept,) = listed(shops.sweep(shops.build("3.0", dead=True, add="New")))
    assert (kept["novelty"], kept["severity"]) == ("known", "major")


def test_the_comparison_reruns_with_no_device(shops):
    sweep = shops.sweep(shops.build("2.0", price=3), shops.build("1.0"))
    query = "SELECT finding, title FROM violations ORDER BY ALL"
    before = views_of(sweep).rows(query)
    local.rerun(sweep, [STAGES["comparison"]], (), Unwatched(), opener=None)
    assert before and views_of(sweep).rows(query) == before and sweep.latest("comparison").record.generation == 2


@pytest.mark.parametrize(("migration", "kind"), [("drops", "data-loss"), ("crashes", "crash")])
def test_a_broken_migration_fails_the_sweep_and_its_pack_replays(shops, migration, kind, tmp_path, monkeypatch):
    new = shops.build("2.0", schema=2, migration=migration)
    sweep = shops.sweep(new, shops.build("1.0"), techniques="upgrade")
    (found,) = listed(sweep)
    assert (found["kind"], found["technique"], outcome_of(sweep).exit_status) == (kind, "upgrade", 1)
    assert run(shops, "replay", found["finding"]).exit_code == 1
    assert run(shops, "replay", found["finding"], "--apk", shops.build("2.1", schema=2)).exit_code == 0
    packed = json.loads(run(shops, "export", found["finding"], "--out", tmp_path / "pack", "--json").stdout)
    monkeypatch.chdir(tmp_path / "pack")
    assert CliRunner().invoke(app, packed["replay"].split()[1:]).exit_code == 1


def test_a_migration_that_drops_only_the_first_row_loses_data(shops):
    stock = ("Quince", "Medlar", "Sloe")
    new = shops.build("2.0", schema=2, migration="drops the first", stock=stock)
    (found,) = listed(shops.sweep(new, shops.build("1.0", stock=stock), techniques="upgrade", budget="300ev"))
    assert found["kind"] == "data-loss" and "Quince" in found["title"]


@pytest.mark.parametrize("migration", ["news", "dialog"])
def test_a_screen_that_only_an_upgrade_shows_fails_nothing(shops, migration):
    sweep = shops.sweep(shops.build("2.0", schema=2, migration=migration), shops.build("1.0"), techniques="upgrade")
    assert ([row["kind"] for row in listed(sweep)], outcome_of(sweep).exit_status) == (["changed"], 0)


def test_a_value_that_follows_the_clock_is_no_loss_of_data(shops):
    new, old = shops.build("2.0", schema=2, has_ticket=True), shops.build("1.0", has_ticket=True)
    sweep = shops.sweep(new, old, techniques="upgrade")
    assert listed(sweep) == []
    assert "varies" in views_of(sweep).column("SELECT result FROM contrasts")[0]


def test_a_lower_version_code_is_compared_and_not_upgraded(shops):
    sweep = shops.sweep(shops.build("1.0", add="New"), shops.build("2.0"), techniques="diff,upgrade")
    assert len(listed(sweep)) == 1
    assert any("upgrade was skipped" in note for note in outcome_of(sweep).notes)


def test_an_old_build_that_does_not_launch_is_no_pass(shops):
    outcome = outcome_of(shops.sweep(shops.build("2.0"), shops.build("1.0", crashes_at_launch=True)))
    assert outcome.exit_status == 3 and "version 1.0, does not launch (IllegalStateException" in outcome.problems[0]


def test_bad_input_names_its_cause_and_leaves_no_sweep(shops):
    new = shops.build("2.0")
    for against, cause in [
        (shops.build("1.0", package="org.example.other"), "compare two builds of one app"),
        (new, "the same build"),
        ("nightly", "no channel that has another finished build"),
        (None, "name the old one with --against"),
    ]:
        with pytest.raises(BadInput, match=cause):
            shops.sweep(new, against)
    assert not shops.store.root.exists()
