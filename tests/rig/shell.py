"""The shell commands of a phone. Their words and replies follow Android's own shell command classes."""

import getopt
import hashlib
import re
import shlex
import tempfile
from pathlib import Path

from droidsweep.apk.load import load_app
from droidsweep.base.errors import BadInput
from droidsweep.gui import actions as a
from tests.rig import printing

KEYS = {
    3: "home",
    4: "back",
    19: "dpad-up",
    20: "dpad-down",
    21: "dpad-left",
    22: "dpad-right",
    23: "dpad-center",
    24: "volume-up",
    25: "volume-down",
    61: "tab",
    66: "enter",
    67: "backspace",
    82: "menu",
    84: "search",
}
_KEY_NAMES = {"KEYCODE_HOME": 3, "KEYCODE_WAKEUP": 224}
_COMMAND = re.compile(r"""(?:'[^']*'|"[^"$`]*"|[^;'"])+""")
_SPECIAL = re.compile(r"[$`&|<>()*?\\#\n]")
_AT_RUN_TIME = re.compile(r"CAMERA|LOCATION|CONTACTS|CALENDAR|RECORD_AUDIO|EXTERNAL_STORAGE|MEDIA|SMS|PHONE|POST_NOTIF")
_BYPASS = "--bypass-low-target-sdk-block"
_LOWEST_TARGETS = {34: 23, 35: 24}
_RECEIVERS = {"start": "activity", "broadcast": "receiver", "startservice": "service"}


class Unknown(Exception):
    """No phone would have understood the command."""


class Shell:
    def __init__(self, phone):
        self._phone = phone
        self._session = []
        self._options = []  # of that install session

    def run(self, script):
        """The only syntax is quoting and `;`. Anything else is text that should have been quoted."""
        output = ""
        for command in _COMMAND.findall(script.replace("X4EXIT:$?", "X4EXIT:0")):
            words = shlex.split(command)
            self._phone.received.append(tuple(words))
            try:
                if _SPECIAL.search(re.sub(r"'[^']*'|\"[^\"]*\"", "", command)):
                    raise Unknown
                output += self._command(words) or ""
            except Unknown:
                self._phone.unknown.append(command)
                output += f"/system/bin/sh: {words[0]}: inaccessible or not found\n"
        return output

    def _command(self, words):
        phone = self._phone
        match words:
            case ["echo", *text]:
                return " ".join(text) + "\n"
            case ["getprop"]:
                hardware = {"ro.hardware": "qcom"} if phone.physical else {"ro.hardware": "ranchu", "ro.boot.qemu": 1}
                values = {"ro.build.version.sdk": phone.api, "sys.boot_completed": "1" * phone.booted} | hardware
                return "".join(f"[{name}]: [{value}]\n" for name, value in values.items())
            case ["wm", "size"]:
                return f"Physical size: {phone.device.profile.width}x{phone.device.profile.height}\n"
            case ["wm", "density"]:
                return f"Physical density: {phone.dpi}\n"
            case ["wm", "dismiss-keyguard"]:
                pass
            case ["md5sum", *paths] | ["toybox", "md5sum", *paths]:
                return "".join(map(self._md5, paths))
            case ["cat", path]:
                return phone.files.get(path, f"cat: {path}: No such file or directory\n".encode()).decode()
            case ["rm", "-f", path]:
                phone.files.pop(path, None)
                phone.show_to_app(path)
            case ["touch", path]:
                phone.files[path] = b""
                phone.show_to_app(path)
            case ["df", "-k", _]:
                heading = "Filesystem 1K-blocks Used Available Use% Mounted on\n"
                return f"{heading}/dev/block/dm-5 6082144 6000000 {phone.free_bytes // 1024} 99% /data\n"
            case ["pidof", package]:
                return f"{phone.pid}\n" if phone.pid and phone.app and phone.app.package == package else ""
            case ["log", "-p", level, "-t", tag, text]:
                phone.write_log(900, level.upper(), tag, text)
            case ["dumpsys", "window", "windows"]:
                return printing.window_dump(phone)
            case ["input", "text", text] if text.isascii():
                phone.input(a.TypeText(text.replace("%s", " ")))
            case ["input", "keyevent", *codes]:
                for code in codes:
                    press(phone, _KEY_NAMES.get(code) or int(code))
            case ["cmd", "package", "query-activities", "--components", "-a", _, "-c", _, package]:
                return f"{package}/{phone.launcher or phone.installed[package][0].launcher}\n"
            case ["pm", *rest]:
                return self._pm(rest)
            case ["am", *rest]:
                return self._am(rest)
            case _:
                return self._setting(words)
        return None

    def _md5(self, path):
        if path not in self._phone.files:
            return f"md5sum: {path}: No such file or directory\n"
        return f"{hashlib.md5(self._phone.files[path]).hexdigest()}  {path}\n"

    def _setting(self, words):
        phone = self._phone
        match words:
            case ["settings", "get", "system" | "global" | "secure" as space, name]:
                return phone.settings.get(f"{space} {name}", "null") + "\n"
            case ["settings", "put" | "delete", *_] if phone.guards_settings:
                denial = "Permission denial: writing to settings requires:android.permission.WRITE_SECURE_SETTINGS"
                return f"\nException occurred while executing '{words[1]}':\njava.lang.SecurityException: {denial}\n"
            case ["settings", "put", "system" | "global" | "secure" as space, name, value]:
                phone.put(f"{space} {name}", value)
            case ["settings", "delete", "system" | "global" | "secure" as space, name]:
                phone.put(f"{space} {name}", None)
                return "Deleted 1 rows\n"
            case ["cmd", "uimode", "night", *mode] if mode in ([], ["yes"], ["no"], ["auto"]):
                if mode and mode != [phone.night]:
                    phone.night = mode[0]
                    phone.perform(a.SetDarkMode(phone.night == "yes"))
                return f"Night mode: {phone.night}\n"
            case ["cmd", "locale", "set-app-locales", _, *chosen] if chosen[:-1] in ([], ["--locales"]):
                phone.app_locale = "".join(chosen[1:])
                phone.perform(a.SetLocale(phone.app_locale))
            case ["getprop", "persist.sys.timezone"]:
                return f"{phone.time_zone}\n"
            case ["cmd", "alarm", "set-timezone", phone_zone]:
                phone.time_zone = phone_zone
                phone.perform(a.SetTimeZone(phone_zone))
            case ["svc", "wifi", "enable" | "disable" as change]:
                phone.settings["global wifi_on"] = str(int(change == "enable"))
                phone.perform(a.SetNetwork(change == "enable"))
            case ["svc", "data", "enable" | "disable" as change]:
                phone.settings[phone.data_setting] = str(int(change == "enable"))
            case _:
                raise Unknown
        return None

    def _pm(self, words):
        phone = self._phone
        match words:
            case ["path", package]:
                return "".join(f"package:{path}\n" for path in phone.installed.get(package, (None, ()))[1])
            case ["install-create", "-r", "-t", "-d", *options, "-S", size] if size.isdecimal():
                if unknown := set(options) - {"--user", "0", *[_BYPASS] * (phone.api >= 34)}:
                    return f"java.lang.IllegalArgumentException: Unknown option {unknown.pop()}\n"
                self._session, self._options = [], options
                return "Success: created install session [77]\n"
            case ["install-write", "-S", size, "77", _, path] if int(size) == len(phone.files[path]):
                self._session.append(phone.files[path])
                return f"Success: streamed {size} bytes\n"
            case ["install-abandon", "77"]:
                return "Success\n"
            case ["install-commit", "77"]:
                return phone.install_error or self._install()
            case ["uninstall", *user, package] if user in ([], ["--user", "0"]):
                if not user:
                    phone.other_profiles.discard(package)
                phone.wipe()
                return "Success\n" if phone.installed.pop(package, None) else "Failure [DELETE_FAILED_INTERNAL_ERROR]\n"
            case ["clear", package]:
                phone.wipe()
                return "Success\n" if package in phone.installed else "Failed\n"
            case ["grant" | "revoke" as verb, _, permission]:
                return self._permit(permission, verb == "grant")
            case ["set-permission-flags", _, permission, "user-fixed"]:
                phone.fixed.add(permission)
                return None
        raise Unknown

    def _install(self):
        phone, apks = self._phone, self._session
        app = next((app for app in phone.apps if [apk.read_bytes() for apk in app.apks] == apks), None)
        try:
            app = app or self._read_manifest(apks)
        except BadInput:
            return "Failure [INSTALL_PARSE_FAILED_NOT_APK: Failed to parse /data/app/vmdl77.tmp/base.apk]\n"
        if app.min_sdk > phone.api:
            needs = f"Requires newer sdk version #{app.min_sdk} (current version is #{phone.api})"
            return f"Failure [INSTALL_FAILED_OLDER_SDK: {needs}]\n"
        if (old := phone.installed.get(app.package)) and (app.version_code or 0) < (old[0].version_code or 0):
            return "Failure [INSTALL_FAILED_VERSION_DOWNGRADE: Downgrade detected]\n"  # -d needs a debuggable app
        if app.target_sdk < (lowest := _LOWEST_TARGETS.get(phone.api, 0)) and _BYPASS not in self._options:
            needs = f"App package must target at least SDK version {lowest}, but found {app.target_sdk}"
            return f"Failure [INSTALL_FAILED_DEPRECATED_SDK_VERSION: {needs}]\n"
        paths = [f"/data/app/~~a1==/{app.package}-b2==/part{number}.apk" for number in range(len(apks))]
        phone.files.update(zip(paths, apks, strict=True))
        phone.installed[app.package] = app, paths
        if phone.install_warning:
            return f"Warning: {phone.install_warning}\nCompleted with warning(s)\n"
        return "Success\n"

    def _read_manifest(self, apks):
        self._folder = tempfile.TemporaryDirectory(prefix="rig-")
        for number, data in enumerate(apks):
            Path(self._folder.name, f"{number}.apk").write_bytes(data)
        return load_app(Path(self._folder.name, "" if len(apks) > 1 else "0.apk"))

    def _permit(self, permission, granted):
        phone = self._phone
        if not _AT_RUN_TIME.search(permission):
            return f"java.lang.SecurityException: Permission {permission} is not a changeable permission type\n"
        (phone.granted.add if granted else phone.granted.discard)(permission)
        phone.perform(a.SetPermission(permission, granted))
        return None

    def _am(self, words):
        phone = self._phone
        match words:
            case ["get-current-user"]:
                return f"{phone.user}\n"
            case ["update-appinfo", "0", _] if phone.api >= 26:
                phone.perform(a.Relaunch())
                return "Packages updated with most recent ApplicationInfos.\n"
            case ["force-stop", _]:
                phone.stop()
            case ["kill", _]:
                if phone.pid and phone.shown.tree is None:
                    phone.perform(a.Kill())
                    phone.pid = None
            case ["send-trim-memory", _, "RUNNING_CRITICAL"]:
                phone.perform(a.LowMemory())
            case ["broadcast", "-a", "android.intent.action.CLOSE_SYSTEM_DIALOGS"]:
                phone.cover = phone.cover if phone.cover_stays else None
            case ["start", "-a", "android.intent.action.CHOOSER"]:
                phone.perform(a.PauseResume())
            case [verb, *rest] if verb in _RECEIVERS:
                return self._intent(_RECEIVERS[verb], rest)
            case _:
                raise Unknown
        return None

    def _intent(self, to, words):
        extras = []
        while "--es" in words:
            at = words.index("--es")
            extras.append("=".join(words[at + 1 : at + 3]))
            del words[at : at + 3]
        pairs, rest = getopt.getopt(words, "a:c:d:f:n:t:")
        flags, categories = dict(pairs), tuple(value for flag, value in pairs if flag == "-c")
        package, _, name = flags["-n"].partition("/") if "-n" in flags else (rest[0], "", "")
        app = self._phone.installed.get(package, (None,))[0]
        enabled = [component.name for component in app.components] if app else []
        if app and self._phone.launcher:
            enabled = [self._phone.launcher, *(other for other in enabled if other != app.launcher)]
        if app is None or (name and name not in enabled):
            return f"Error type 3\nError: Activity class {{{package}/{name}}} does not exist.\n"
        if not name:
            action = a.OpenLink(flags["-d"])
        elif "android.intent.category.LAUNCHER" in categories and "-f" in flags:
            action = a.Launch()
        else:
            given = flags.get("-a", ""), categories, flags.get("-d", ""), flags.get("-t", "")
            action = a.SendIntent(to, name, *given, tuple(extras))
        self._phone.start(app, action)
        return f"Starting: Intent {{ cmp={package}/{name} }}\n"


def press(phone, code):
    """A key that means nothing to the app is input all the same."""
    phone.input(a.PressKey(KEYS[code]) if code in KEYS else None)
