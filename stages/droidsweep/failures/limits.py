"""When the embedded device, and not the app, is at fault.

The rules hold for failures seen on the embedded device only: on a phone, an UnsatisfiedLinkError is the app's bug.
"""

import re
from collections.abc import Sequence

from droidsweep.failures.owners import Owner, owner_of
from droidsweep.failures.stack import Throwable

MARK = "droidsweep device limit:"

_TRANSLATION = "the JVM rejected code that was translated from dex"
_BY_CLASS = {
    "java.lang.UnsatisfiedLinkError": "it needs native code, which the embedded device cannot run",
    "java.lang.VerifyError": _TRANSLATION,
    "java.lang.ClassFormatError": _TRANSLATION,
    "java.lang.ClassCircularityError": _TRANSLATION,
    "java.lang.UnsupportedClassVersionError": _TRANSLATION,
    "java.lang.IncompatibleClassChangeError": _TRANSLATION,
    "java.lang.IllegalAccessError": _TRANSLATION,
    "java.lang.BootstrapMethodError": _TRANSLATION,
    "java.lang.LinkageError": _TRANSLATION,
    "java.lang.reflect.InaccessibleObjectException": "the JVM forbids reflection that Android allows",
}
_MISSING = ("java.lang.NoClassDefFoundError", "java.lang.NoSuchMethodError", "java.lang.NoSuchFieldError")
_RUNTIME_NAME = re.compile(r"(?:'\S+ |Could not initialize class )?(?:javax?|sun|libcore|dalvik)[./]")
# The JVM names the type on which null was called, and a binder interface's name starts with I.
_NO_SERVICE = re.compile(r'Cannot invoke "(?:com\.)?android\.(?!os\.I(?:Binder|Interface)\.)[a-z.]+\.(I[A-Z]\w+)\.')
_NO_MAP = 'Cannot invoke "com.google.android.gms.maps.GoogleMap.'  # only Play services hands one out
_COMPOSITOR = ("android.view.SurfaceSession", "android.view.SurfaceControl")  # the text magnifier asks for one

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
    """The reason, for a throwable and its causes; None if the app is at fault."""
    for throwable in reversed(chain):
        first_line = throwable.message.partition("\n")[0]
        if first_line.startswith(MARK):
            return first_line.removeprefix(MARK).strip() or "the embedded device lacks something that the app needs"
        if first_line.startswith(_NO_MAP):
            return "it needs a map from Google Play services, which the embedded device lacks"
        if throwable.frames and throwable.frames[0].cls in _COMPOSITOR:
            return "it needs a surface from the system's compositor, which the embedded device lacks"
        if throwable.cls in _BY_CLASS:
            return _BY_CLASS[throwable.cls]
        if throwable.cls in _MISSING and _RUNTIME_NAME.match(first_line):
            return f"the JVM's class library differs from Android's: {first_line}"
    return (_missing_service(chain[-1]) or _thrown_by_host(chain)) if chain else None


def _missing_service(root: Throwable) -> str | None:
    """Android's managers use their system service unchecked, since every phone has it."""
    found = _NO_SERVICE.match(root.message)
    if found and root.frames and root.frames[0].cls.endswith(("Manager", "Adapter")):
        is_androids = owner_of(root.frames[0].cls, "") is Owner.FRAMEWORK
        return f"the embedded device lacks the system service {found[1]}" if is_androids else None
    return None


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
