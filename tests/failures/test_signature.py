import pytest

from droidsweep.failures.signature import signature_of
from droidsweep.gui.trace import Failure

APP = "org.example.notes"
NO_ALGORITHM = "java.security.NoSuchAlgorithmException: no such algorithm"
NPE = "java.lang.NullPointerException"
LOOP = "android.os.Looper.loop"
ON_ART = NPE + ": Attempt to invoke virtual method 'void android.x.Y.{}()' on a null object reference"
ON_JVM = NPE + ': Cannot invoke "android.x.Y.{}()" because "<local1>" is null'
ACCESS = "java.lang.IllegalAccessError: class a.A tried to access {} method 'void a.B.f()' ({})"


def trace(header, *frames, line=1):
    return header + "".join(f"\n\tat {frame}(Source.java:{line})" for frame in frames)


def sign(raw, package=APP, kind="crash"):
    return signature_of(Failure(kind, raw), package)


def caused(outer, root):
    return f"{outer}\nCaused by: {root}"


SAME = {
    "lines and message": (trace(f"{NPE}: a", f"{APP}.A.f"), trace(f"{NPE}: b", f"{APP}.A.f", line=9)),
    "call on null": (trace(ON_ART.format("start"), f"{APP}.A.f"), trace(ON_JVM.format("start"), f"{APP}.A.f")),
    "shrunk call on null": (trace(ON_ART.format("a"), f"{APP}.A.f"), trace(ON_ART.format("b"), f"{APP}.A.f")),
    "route": (trace(NPE, f"{APP}.A.f", f"{APP}.B.g"), trace(NPE, f"{APP}.A.f", f"{APP}.C.h")),
    "anonymous class": (trace(NPE, f"{APP}.A$1.run"), trace(NPE, f"{APP}.A$12.run")),
    "javac and D8 lambdas": (trace(NPE, f"{APP}.A.lambda$f$0"), trace(NPE, f"{APP}.A.lambda$f$3$org-example-A")),
    "Kotlin lambdas": (trace(NPE, f"{APP}.A.f$lambda-1"), trace(NPE, f"{APP}.A.f$lambda$4")),
    "lambda classes": (
        trace(NPE, f"{APP}.-$$Lambda$A$x9Yz.run"),
        trace(NPE, f"{APP}.A$$ExternalSyntheticLambda7.run"),
    ),
    "build variant": (trace(NPE, f"{APP}.A.f$app_debug"), trace(NPE, f"{APP}.A.f$app_freeRelease")),
    "wrapper": (
        trace(NPE, f"{APP}.A.onCreate"),
        caused(trace("java.lang.RuntimeException: Unable to start activity", LOOP), trace(NPE, f"{APP}.A.onCreate")),
    ),
    "class library": (
        trace("java.lang.ArrayIndexOutOfBoundsException", "java.util.ArrayList.get", f"{APP}.A.f"),
        trace(
            "java.lang.IndexOutOfBoundsException",
            "java.base/java.util.Objects.checkIndex",
            "java.base/java.util.ArrayList.get",
            f"app//{APP}.A.f",
            "org.robolectric.shadows.ShadowLooper.idle",
        ),
    ),
    "errno": (
        trace("java.io.FileNotFoundException", "java.io.FileReader.<init>", f"{APP}.A.f"),
        caused(
            trace("java.io.FileNotFoundException", "java.io.FileReader.<init>", f"{APP}.A.f"),
            trace("android.system.ErrnoException", "libcore.io.Linux.open") + "\n\t... 2 more",
        ),
    ),
    "recursion": (
        trace("java.lang.StackOverflowError", f"{APP}.A.leaf", *[f"{APP}.A.f", f"{APP}.A.g"] * 20),
        trace("java.lang.StackOverflowError", *[f"{APP}.A.g", f"{APP}.A.f"] * 31),
    ),
    "no app frame": (
        trace(f"{NPE}: at 1f", "android.widget.ArrayAdapter.getView", "android.widget.ListView.layout", LOOP),
        trace(f"{NPE}: at 2e", "android.widget.ArrayAdapter.getView", "android.widget.AbsListView.obtain"),
    ),
}
DIFFERENT = {
    "call on null": (trace(ON_JVM.format("start"), f"{APP}.A.f"), trace(ON_JVM.format("stop"), f"{APP}.A.f")),
    "exception": (trace(NPE, f"{APP}.A.f"), trace("java.lang.IllegalStateException", f"{APP}.A.f")),
    "method": (trace(NPE, f"{APP}.A.f"), trace(NPE, f"{APP}.A.g")),
    "lambda's method": (trace(NPE, f"{APP}.A.lambda$f$0"), trace(NPE, f"{APP}.A.lambda$g$0")),
    "call": (trace(NPE, "java.io.File.<init>", f"{APP}.A.f"), trace(NPE, "android.net.Uri.parse", f"{APP}.A.f")),
    "caller of a check": (
        trace(NPE, f"{APP}.Util.checkNotNull", f"{APP}.A.f"),
        trace(NPE, f"{APP}.Util.checkNotNull", f"{APP}.A.g"),
    ),
    "obfuscated code": (trace(NPE, "b.c.a", f"{APP}.A.f"), trace(NPE, "b.d.a", f"{APP}.A.f")),
    "framework site": (
        trace(NPE, "android.widget.ArrayAdapter.getView", LOOP),
        trace(NPE, "android.view.View.draw", LOOP),
    ),
    "class in the message": (
        trace(f"android.util.SuperNotCalledException: {{{APP}/{APP}.A}}", "android.app.ActivityThread.launch"),
        trace(f"android.util.SuperNotCalledException: {{{APP}/{APP}.B}}", "android.app.ActivityThread.launch"),
    ),
    "no frames": (f"{NPE}: no account", f"{NPE}: no list"),
}


@pytest.mark.parametrize("case", SAME)
def test_one_bug_has_one_key(case):
    first, second = SAME[case]
    assert first != second and sign(first).key == sign(second).key


@pytest.mark.parametrize("case", DIFFERENT)
def test_two_bugs_have_two_keys(case):
    first, second = DIFFERENT[case]
    assert sign(first).key != sign(second).key


@pytest.mark.parametrize(
    ("package", "frames", "top"),
    [
        (f"{APP}.debug", ["io.small.Lib.f", f"{APP}.A.f"], f"{APP}.A.f"),
        (APP, ["org.example.core.Db.f", f"{APP}.A.f"], "org.example.core.Db.f"),
        (APP, ["okhttp3.Call.f", "old.name.A.f"], "old.name.A.f"),
        ("com.github.me.app", ["com.github.you.Lib.f", "com.github.me.app.A.f"], "com.github.me.app.A.f"),
        ("com.android.notes", ["android.view.View.f", "com.android.notes.A.f"], "com.android.notes.A.f"),
        (APP, ["okhttp3.Call.f", "$Proxy3.f", LOOP], None),
    ],
)
def test_top_app_frame(package, frames, top):
    assert sign(trace(NPE, *frames), package).top_app_frame == top


def test_the_root_cause_is_named_and_an_outer_throwable_may_give_the_frame():
    signature = sign(caused(trace("java.lang.RuntimeException", f"{APP}.A.f"), trace(f"{NPE}: why\nmore", LOOP)))
    assert (signature.exception, signature.message) == (NPE, "why\nmore")
    assert signature.title == "NullPointerException in A.f: why"


@pytest.mark.parametrize(
    ("raw", "reason"),
    [
        (trace("java.lang.Error: droidsweep device limit: no camera", f"{APP}.A.f"), "no camera"),
        (caused("java.lang.RuntimeException", trace("java.lang.UnsatisfiedLinkError", f"{APP}.A.f")), "native code"),
        (trace("java.lang.VerifyError", f"{APP}.A.f"), "translated"),
        (trace("java.lang.NoSuchMethodError: 'void java.nio.Buffer.f()'", f"{APP}.A.f"), "class library"),
        (trace(NPE, "java.util.Map.of", "org.robolectric.Shadow.f", f"{APP}.A.f"), "org.robolectric.Shadow.f"),
        (trace(f'{NPE}: Cannot invoke "android.print.IPrintManager.f()"', "android.print.PrintManager.f"), "IPrint"),
        (trace(f'{NPE}: Cannot invoke "com.google.android.gms.maps.GoogleMap.f()"', f"{APP}.A.f"), None),
        (trace("java.lang.SecurityException: Unsafe", "sun.misc.Unsafe.getUnsafe", f"{APP}.A.f"), "ART"),
        (trace(f"{NO_ALGORITHM}: AES for provider AndroidKeyStore", f"{APP}.A.f"), "KeyInfo"),
        (trace(f"{NO_ALGORITHM}: ROT13 for provider AndroidKeyStore", f"{APP}.A.f"), None),
        (trace("java.lang.IllegalStateException", "android.view.SurfaceControl.check", f"{APP}.A.f"), None),
        (trace("java.lang.Exception: failed: droidsweep device limit: no camera", f"{APP}.A.f"), "no camera"),
        (trace("java.net.SocketException: Operation not permitted", "sun.nio.ch.Net.bind0", f"{APP}.A.f"), "sandbox"),
        (trace("java.net.BindException: Address already in use", "sun.nio.ch.Net.bind0", f"{APP}.A.f"), None),
        (trace('java.lang.UnsatisfiedLinkError: dlopen failed: library "libx.so" not found', f"{APP}.A.f"), None),
        (trace("java.lang.NoClassDefFoundError: java/awt/Color", f"{APP}.A.f"), None),
        (trace("java.lang.NoClassDefFoundError: sun/misc/Cleaner", "android.os.SharedMemory.f"), "class library"),
        (trace("java.lang.NoClassDefFoundError: Could not initialize class android.x.Y", f"{APP}.A.f"), "initialise"),
        (trace("java.lang.NoClassDefFoundError: Could not initialize class a.B", f"{APP}.A.f"), None),
        (trace("java.lang.IllegalAccessError: Utility class", f"{APP}.A.f"), None),
        (trace(ACCESS.format("private", "a.A and a.B are in unnamed module of loader 'apk' @1"), f"{APP}.A.f"), None),
        (trace(ACCESS.format("protected", "a.A and a.B are in unnamed module of loader 'apk' @1")), "translated"),
        (trace(ACCESS.format("private", "a.A is in unnamed module of loader 'apk' @1; a.B is in")), "translated"),
        (trace("java.lang.IncompatibleClassChangeError", f"{APP}.A.f"), None),
        (trace("java.lang.IncompatibleClassChangeError: Class a.A does not implement the requested"), None),
        (trace("java.lang.IncompatibleClassChangeError: Method 'a.A.f()' must be Methodref constant"), "translated"),
        (trace("java.lang.LinkageError: a library's own complaint", f"{APP}.A.f"), None),
        (trace(f'{NPE}: Cannot invoke "android.os.IBinder.f()"', "android.app.ActivityManager.f"), None),
        (trace(f'{NPE}: Cannot invoke "android.content.Intent.f()"', "android.app.ActivityManager.f"), None),
        (trace(f'{NPE}: Cannot invoke "android.print.IPrintManager.f()"', f"{APP}.JobManager.f"), None),
        (trace("java.io.FileNotFoundException", "java.io.File.open", "android.os.Looper.loop"), "own files"),
        (trace("java.io.FileNotFoundException", "java.io.File.open", f"{APP}.A.f", "android.os.Looper.loop"), None),
        (trace(NPE, f"{APP}.A.f", "droidsweep.host.Main.tap"), None),
        (trace("android.content.ActivityNotFoundException", "droidsweep.host.Tasks.start", f"{APP}.A.f"), None),
        (trace("java.lang.NoSuchMethodError: 'void com.lib.Image.fit()'", f"{APP}.A.f"), None),
    ],
)
def test_device_limits(raw, reason):
    limit = sign(raw).device_limit
    assert limit is None if reason is None else reason in limit


@pytest.mark.parametrize(
    ("thrown", "is_limit"), [("java.lang.UnsatisfiedLinkError: 'void a.B.f()'", True), (f"{NPE}: why", False)]
)
def test_a_later_use_of_a_class_whose_initialiser_failed_is_the_same_failure(thrown, is_limit):
    frames = (f"{APP}.B.<clinit>", f"{APP}.A.f")
    quoted = trace(f'java.lang.ExceptionInInitializerError: Exception {thrown} [in thread "main"]', *frames)
    later = sign(caused(trace(f"java.lang.NoClassDefFoundError: Could not initialize class {APP}.B"), quoted))
    assert later == sign(trace(thrown, *frames))
    assert bool(later.device_limit) == is_limit


def test_an_anr_is_known_by_its_frame_else_by_its_activity():
    def anr(activity, *frames):
        return sign(
            trace(f"ANR in {APP} ({APP}/.{activity})\nReason: Input timed out ({len(frames)})", *frames), kind="anr"
        )

    assert (
        anr("A", "java.lang.Thread.sleep", f"{APP}.A.f").key == anr("B", f"{APP}.A.f").key != anr("A", f"{APP}.A.g").key
    )
    assert anr("A").key == anr("A", LOOP).key != anr("B").key


def test_a_native_crash_is_known_by_the_apps_symbol():
    def native(folder, symbol):
        raw = (
            "signal 6 (SIGABRT), code -1\nAbort message: 'bad'\nbacktrace:\n"
            "  #00 pc 0001 /system/lib/libc.so (abort+1)\n"
            f"  #01 pc 00{len(folder)} /data/app/{folder}/libx.so ({symbol}+{len(folder)}) (BuildId: 1f)"
        )
        return sign(raw, kind="native")

    assert native("a", "f(int)").key == native("bb", "f(int)").key != native("a", "g()").key
    assert native("a", "f(int)").title == "SIGABRT in f(int): bad"
