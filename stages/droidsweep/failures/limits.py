"""When the embedded device, and not the app, is at fault. The only evidence is a failure's own stack and causes.

The rules hold for failures seen on the embedded device only: on a phone, an UnsatisfiedLinkError is the app's bug.
"""

import re
from collections.abc import Sequence

from droidsweep.failures.owners import Owner, owner_of
from droidsweep.failures.stack import Throwable

MARK = "droidsweep device limit:"

_TRANSLATION = "the JVM rejected code that was translated from dex"
_CLASS_LIBRARY = r"(?:javax?|sun|libcore|dalvik)[./]"
# By exception class: a pattern for the start of its message, and the reason. The patterns leave out what an app throws
# itself, and what ART refuses too.
_RULES = {
    "UnsatisfiedLinkError": ("(?!dlopen failed)", "it needs native code, which the embedded device cannot run"),
    "VerifyError": ("", _TRANSLATION),
    "ClassFormatError": ("", _TRANSLATION),
    "ClassCircularityError": ("", _TRANSLATION),
    "UnsupportedClassVersionError": ("", _TRANSLATION),
    "BootstrapMethodError": ("", _TRANSLATION),
    "LinkageError": ("loader ", _TRANSLATION),
    "IncompatibleClassChangeError": (rf"(?!Class (?!{_CLASS_LIBRARY})\S+ does not implement).", _TRANSLATION),
    "IllegalAccessError": (
        r"Update to|.* access (abstract )?protected |(?!.* are in unnamed module of loader 'apk').*\bmodule\b",
        _TRANSLATION,
    ),
    "InaccessibleObjectException": ("", "the JVM forbids reflection that Android allows"),
    "SecurityException": ("Unsafe$", "it reaches into ART's memory through sun.misc.Unsafe"),
    "NoSuchAlgorithmException": (
        r"no such algorithm: (RSA|EC|AES|Hmac\w+) for provider AndroidKeyStore",
        "the embedded device's key store has no KeyInfo",
    ),
    "SocketException": ("Operation not permitted", "the sandbox refuses this kind of socket; see docs/confinement.md"),
    "NoSuchMethodError": (rf"'\S+ {_CLASS_LIBRARY}", "the JVM's class library lacks a method"),
    # A phone gives each process the platform's classes afresh. Here a failed initialiser lasts as long as the JVM.
    "NoClassDefFoundError": (
        rf"Could not initialize class ({_CLASS_LIBRARY}|android\.(?!support|arch|databinding)|com\.android\.org\.)",
        "one of the platform's classes failed to initialise",
    ),
    "GooglePlayServicesNotAvailableException": ("", "it needs a part of Google Play services that is missing here"),
}
# The JVM names the type on which null was called, and a binder interface's name starts with I.
_NO_SERVICE = re.compile(r'Cannot invoke "(?:com\.)?android\.(?!os\.I(?:Binder|Interface)\.)[a-z.]+\.(I[A-Z]\w+)\.')

# The host throws these on purpose, where a phone would. So it does with every exception of package `android`.
_AS_ON_A_PHONE = (
    "android.",
    "java.io.FileNotFoundException",
    "java.lang.OutOfMemoryError",
    "java.lang.SecurityException",
    "java.lang.StackOverflowError",
    "java.net.",
    "java.util.regex.PatternSyntaxException",
)


def device_limit(chain: Sequence[Throwable]) -> str | None:
    """Why the device is at fault for a throwable and its causes; None if the app is."""
    for throwable in reversed(chain):
        first_line = throwable.message[:2000].partition("\n")[0]
        if MARK in first_line:  # a wrapper may keep only the text of its cause
            return first_line.partition(MARK)[2].strip() or "the embedded device lacks something that the app needs"
        rule = _RULES.get(throwable.cls.rpartition(".")[2])
        if rule and re.match(rule[0], first_line):
            return rule[1]
    return (_missing_service(chain[-1]) or _missing_for_framework(chain) or _thrown_by_host(chain)) if chain else None


def _missing_service(root: Throwable) -> str | None:
    """Recognises a manager that called a null system service. Android never checks, as every phone has it."""
    found = _NO_SERVICE.match(root.message)
    if found and _thrown_by_framework(root) and root.frames[0].cls.endswith(("Manager", "Adapter")):
        return f"the embedded device lacks the system service {found[1]}"
    return None


def _missing_for_framework(chain: Sequence[Throwable]) -> str | None:
    """Recognises a class or field that the framework needs and the JVM lacks."""
    for link in filter(_thrown_by_framework, chain):
        lacks_class = link.cls == "java.lang.NoClassDefFoundError" and re.match(_CLASS_LIBRARY, link.message)
        if lacks_class or link.cls == "java.lang.NoSuchFieldError":
            return f"the JVM's class library differs from Android's: {link.message}"
    return None


def _thrown_by_framework(throwable: Throwable) -> bool:
    return bool(throwable.frames) and (
        owner_of(throwable.frames[0].cls, "") is Owner.FRAMEWORK or throwable.frames[0].cls.startswith("libcore.")
    )


def _thrown_by_host(chain: Sequence[Throwable]) -> str | None:
    root = chain[-1]
    origin = next((frame for frame in root.frames if owner_of(frame.cls, "") is not Owner.RUNTIME), None)
    # The host's frames are left out of an I/O error, and only the host calls the JDK straight from its main loop.
    if origin and origin.name == "android.os.Looper.loop" and root.cls.startswith("java.io."):
        return "the embedded device could not use its own files"
    if origin is None or owner_of(origin.cls, "") is not Owner.HOST:
        return None
    if any(throwable.cls.startswith(_AS_ON_A_PHONE) for throwable in chain[-2:]):
        return None
    return f"it was thrown by the embedded device's own code, in {origin.name}"
