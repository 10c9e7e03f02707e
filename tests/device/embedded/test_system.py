"""The system's part of the embedded device, as an app sees it."""

from contextlib import closing

import psutil
import pytest

from droidsweep.device.embedded.device import API_LEVELS, EmbeddedDevice
from droidsweep.device.port import Environment
from droidsweep.failures.signature import signature_of
from droidsweep.gui import actions as a
from tests.support.probe import echo_server
from tests.support.system_phone import Phone

pytestmark = pytest.mark.device

LOCATION = "android.permission.ACCESS_FINE_LOCATION"
SERVICES = """accessibility account activity alarm appops appwidget audio batterymanager bluetooth camera captioning
clipboard connectivity consumer_ir device_policy display download dropbox fingerprint input input_method jobscheduler
keyguard launcherapps layout_inflater location media_projection media_router media_session netstats nfc notification
phone power print restrictions search sensor servicediscovery shortcut storage storagestats telecom
telephony_subscription_service textclassification textservices uimode usagestats usb user vibrator wallpaper wifi
wifip2p window"""


@pytest.mark.parametrize(
    ("scenario", "said"),
    [
        ("Components.bind", ["create", "bind", "connected", "unbind", "destroy"]),
        ("Components.queue", ["one on IntentService[queue]", "two on IntentService[queue]"]),
        ("Components.broadcast", ["registered", "declared test.PING", "sender registered declared"]),
        ("Components.battery", ["100"]),
        ("Components.notify", ["notification: Title: made", "1"]),
        ("Files.card", ["mounted", "true", "255", "true"]),
        ("Files.root", ["[data, storage]"]),
        ("Files.media", ["[song]", "[1]", "written", "[picture.jpg, made.png]", "changed"]),
        ("Files.personal", ["[+12025550102]", "[Personal]", "[]"]),
        ("Files.filter", ["[Ada Archer]", "[]"]),
        ("Files.settings", ["16", "SecurityException"]),
        (
            "Files.intents",
            [*["ActivityNotFoundException"] * 2, "FileUriExposedException", "SecurityException", "Browser"],
        ),
        ("Files.launchable", ["true", "false"]),
        ("Files.signed", ["1 1"] * 3),
        ("Files.certificate", ["X.509"]),
        ("Google.available", ["38918a453d07199354f8b19af05ec6562ced5788 true"] * 2),
        ("Google.locate", ["51"]),
        ("Google.drive", ["false"]),
        ("Natives.describeCameras", ["1 1920x1440", "0 1920x1440"]),
        ("Phone.download", ["true"]),
        ("Phone.text", ["[hello]", "SecurityException"]),
        ("Phone.visualize", ["0"]),
        ("Phone.equalize", ["5 3", "0 -1500", "Rock"]),
        ("Phone.pattern", ["HH:mm"]),
        ("Phone.unparcel", ["VALUE VALUE"]),
        ("Phone.draw", ["true false"]),
        ("Phone.widgets", ["0"]),
        ("Phone.locate", ["asked", "51"]),
        ("Phone.play", ["true", "completed", "IllegalStateException"]),
        ("Phone.ring", ["true true 1"]),
        ("Phone.session", ["7"]),
        ("Phone.speak", ["speech 0"]),
        ("Phone.web", ["file:///android_asset/help.html true"]),
    ],
)
def test_scenario(phone, scenario, said):
    assert phone.run(scenario) == said


def test_random_in_sql_follows_the_seed(phone):
    first, second = phone.run("Files.dice")
    assert first != second and phone.reset().run("Files.dice") == [first, second]


def test_every_common_service_exists(phone):
    assert phone.run("Phone.services", names=" ".join(SERVICES.split())) == ["[]"]


def test_a_sticky_service_comes_back_without_its_intent(phone):
    assert phone.run("Components.start") == ["create", "start go"]
    assert phone.perform(a.Kill()) == ["create", "start null"]
    assert phone.perform(a.Stop()) + phone.perform(a.Wait(5_000)) == []


def test_a_thread_that_a_services_end_wakes_can_still_unregister_its_receiver(phone):
    assert phone.run("Components.listen")[-1] == "unregistered"


def test_bitmaps_that_are_dropped_give_their_memory_back(phone):
    assert phone.run("Phone.waste") == ["1000"]


def test_a_foreground_service_must_show_a_valid_notification_in_time(phone):
    assert "notification: Title: made" in phone.run("Components.foreground", channel="made")
    phone.perform(a.Wait(31_000))
    phone.reset().run("Components.foreground", may_crash=True, channel="missing")
    assert "Bad notification for startForeground" in phone.seen.failures[0].raw
    phone.reset().run("Components.foreground")
    phone.perform(a.Wait(31_000), may_crash=True)
    assert "did not then call Service.startForeground()" in phone.seen.failures[0].raw


@pytest.mark.parametrize(("ending", "said"), [(a.Kill(), ["declared kept"]), (a.Stop(), [])])
def test_an_alarm_outlives_the_process_but_not_a_force_stop(phone, ending, said):
    assert phone.run("Components.alarm") + phone.perform(ending) == []
    assert phone.perform(a.Wait(30_000)) == said


def test_a_job_backs_off_and_waits_for_the_network(phone):
    phone.perform(a.SetNetwork(False))
    assert phone.run("Components.job") == ["job 1"]
    assert phone.perform(a.Wait(20_000)) == []
    assert phone.perform(a.Wait(10_000)) == ["job 1"]
    assert phone.perform(a.SetNetwork(True)) == ["job 2"]


def test_intents_from_outside_reach_each_kind_of_component(phone):
    assert phone.perform(a.SendIntent("receiver", "test.system.Components$Declared", "x")) == ["declared x"]
    assert phone.perform(a.SendIntent("service", "test.system.Components$Sticky", "x")) == ["create", "start x"]
    share = a.SendIntent("activity", "test.system.Main", "android.intent.action.SEND", mime_type="image/*")
    assert phone.perform(share) == ["640"]


def test_the_prompt_denies_and_then_allows(booted):
    phone = booted.reset("ask")
    assert phone.run("Phone.locate") == ["SecurityException"]
    phone.run("Phone.request")
    assert phone.tap("permission_deny_button") == ["[-1] rationale true"]
    phone.run("Phone.request")
    assert phone.tap("permission_allow_button") == ["[0] rationale false"]
    phone.perform(a.ProcessDeath())
    assert phone.run("Phone.locate") == ["asked", "51"]
    assert phone.reset("ask").run("Phone.locate") == ["SecurityException"]


def test_the_policy_deny_shows_no_prompt_and_closes_the_providers(booted):
    phone = booted.reset("deny")
    assert phone.run("Phone.request") == ["[-1] rationale false"]
    assert phone.run("Files.personal") == ["SecurityException"] * 3
    phone.run("Files.contact")
    assert phone.tap("Ada Archer") == ["[+12025550101]"]


def test_revoking_restarts_the_app_without_the_permission(phone):
    phone.perform(a.SetPermission(LOCATION, False))
    assert phone.seen.activity == "test.system.Main"
    assert phone.run("Phone.locate") == ["SecurityException"]


def test_the_card_obeys_the_permission_and_its_mount(booted):
    phone = booted.reset("deny")
    refused = phone.run("Files.card")
    phone.reset().perform(a.SetStorage(False))
    unmounted = phone.run("Files.card")
    assert (refused[0], unmounted[0]) == ("mounted", "unmounted")
    assert refused[1:] == ["IOException", "FileNotFoundException", "true"]
    assert unmounted[1:] == ["IOException", "FileNotFoundException", "NullPointerException"]
    assert phone.reset().run("Files.card") == ["mounted", "true", "255", "true"]


@pytest.mark.parametrize(
    ("scenario", "button", "said"),
    [
        ("Files.gallery", "picture.jpg", "640"),
        ("Files.gallery", "Cancel", "cancelled"),
        ("Files.thumbnail", "Take picture", "160"),
        ("Files.open", "notes.txt", "Buy milk"),
        ("Files.pictures", "empty.jpg", "[0]"),
        ("Files.pictures", "Select two", "[second-picture.jpg]"),
        ("Google.signIn", "Add an account", "error 7"),
        ("Google.signIn", "Cancel", "error 12501"),
        ("Identity.pin", "Enter the PIN", "true"),
        ("Identity.prompt", "Touch the sensor", "unlocked after 0 pauses"),
        ("Identity.prompt", "Not now", "declined"),
        ("Files.create", "Save", "written[out.txt]"),
        ("Files.tree", "Use this folder", "[notes (1).txt, notes.txt]"),
    ],
)
def test_another_app_returns_a_result(phone, scenario, button, said):
    phone.run(scenario)
    assert phone.tap(button) == [said]


def test_the_biometric_prompt_outlasts_a_wrong_finger_but_not_back_or_another_screen(phone):
    phone.run("Identity.prompt")
    assert phone.tap("Use a wrong finger") + phone.perform(a.PressKey("back")) == ["wrong", "error 10"]
    phone.run("Identity.prompt")
    assert phone.run("Files.gallery") + phone.tap("Cancel") == ["error 10", "cancelled"]
    assert not phone.seen.tree.foreign


def test_a_finger_comes_by_itself_to_an_app_that_draws_its_own_prompt(phone):
    assert phone.run("Identity.finger") + phone.perform(a.Wait(2_000)) == ["true", "unlocked"]


def test_a_google_map_becomes_ready_and_its_marker_can_be_tapped(phone):
    assert phone.run("Google.map") == ["asked", "Home"]
    tree = phone.seen.tree
    [marker] = (position for position, widget in enumerate(tree) if widget.description == "Home")
    assert phone.perform(a.Tap(a.Target.of(tree, marker)), marker) == ["Work"]
    ground = tree[marker].parent
    phone.perform(a.TapPoint(tree[ground].left + 5, tree[ground].top + 5))
    taps = [phone.perform(a.Tap(a.Target.of(tree, marker)), marker) for _ in range(2)]
    assert taps == [["Work"], []], "a tap on the map closes the info window, and the next on the marker opens it"


def test_what_a_maps_callback_throws_is_the_apps_crash(phone):
    phone.run("Google.map", may_crash=True, fail="yes")
    signature = signature_of(phone.seen.failures[0], phone.app.package)
    assert (signature.exception, signature.device_limit) == ("java.lang.IllegalStateException", None)


def test_each_picture_of_the_camera_differs(phone):
    pixels = set()
    for _ in range(2):
        phone.run("Files.camera")
        pixels.add(int(*phone.tap("Take picture")))
    assert len(pixels) == 2


def test_the_network_goes_and_comes(phone):
    assert phone.run("Phone.watch") == ["available"]
    assert phone.run("Phone.echo", port=phone.port) == ["true"]
    assert phone.perform(a.SetNetwork(False)) == ["lost"]
    assert phone.run("Phone.echo", port=phone.port) == ["ConnectException"]
    assert phone.run("Phone.fetch") == ["false", "NetworkOnMainThreadException", "UnknownHostException"]


def test_wifi_announces_its_state_and_each_change(phone):
    assert phone.run("Phone.watchWifi") == ["radio 3", "CONNECTED"]
    assert phone.perform(a.SetNetwork(False)) == ["radio 1", "DISCONNECTED"]


def test_with_no_host_allowed_the_wifi_comes_on_and_leads_nowhere():
    with echo_server() as server, closing(EmbeddedDevice(API_LEVELS[-1])) as device:
        phone = Phone(device, server.server_address[1]).reset()
        assert phone.run("Phone.watch") == []
        assert phone.perform(a.SetNetwork(True)) == ["available"]
        assert phone.run("Phone.fetch") == ["true", "NetworkOnMainThreadException", "UnknownHostException"]
        assert phone.run("Phone.echo", port=phone.port) == ["ConnectException"]
        assert phone.reset().run("Phone.fetch")[0] == "false"


def test_keys_accounts_and_the_clipboard_outlive_the_process_but_not_a_reset(phone):
    assert phone.run("Identity.make") == ["plain", "true", "SecurityException", "token of ada"]
    phone.run("Phone.clip")
    phone.perform(a.ProcessDeath())
    assert phone.run("Identity.list") + phone.run("Phone.clip") == ["[pair, secret] 1", "copied"]
    phone.device.save_data()
    assert phone.reset().run("Identity.list") + phone.run("Phone.clip") == ["[] 0", "null"]
    phone.device.reset_to_saved(phone.app, Environment())
    assert phone.run("Identity.list") == ["[pair, secret] 1"]


def test_asking_again_for_the_location_does_not_multiply_the_fixes(phone):
    phone.run("Phone.track")
    assert 1 <= len(phone.perform(a.Wait(2_000))) <= 7


def test_a_stall_of_the_machine_does_not_move_the_clock(phone):
    assert phone.run("Phone.stall") == ["0"]


def test_a_listening_socket_closes_with_the_process_and_costs_no_new_jvm(phone):
    said, jvms = phone.run("Phone.listen"), set()
    assert said
    for _ in range(4):
        assert phone.reset().run("Phone.listen") == said
        jvms.add(frozenset(psutil.Process().children(recursive=True)))
    assert len(jvms) <= 2, "one JVM may be due for replacement anyway"
