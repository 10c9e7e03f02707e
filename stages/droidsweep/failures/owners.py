"""Whose code a class is, judged by its name."""

from enum import Enum, auto


class Owner(Enum):
    APP = auto()  # in the app's package
    VENDOR = auto()  # shares the start of the app's package
    OTHER = auto()  # unknown: the app's code under another name, obfuscated code, or a small library
    LIBRARY = auto()
    FRAMEWORK = auto()
    RUNTIME = auto()  # the class library, whose insides differ between ART and a JVM
    HOST = auto()  # the embedded device


def _prefixes(names: str) -> tuple[str, ...]:
    return tuple(f"{name}." for name in names.split())


_KNOWN = (
    (Owner.HOST, _prefixes("droidsweep.host org.robolectric")),
    (Owner.RUNTIME, _prefixes("java javax jdk sun com.sun libcore dalvik j$ android.system android.icu")),
    (
        Owner.LIBRARY,
        _prefixes("""
            android.support android.arch android.databinding androidx kotlin kotlinx _COROUTINE scala clojure groovy
            com.google.android.material com.google.android.gms com.google.android.exoplayer2 com.google.android.play
            com.google.android.flexbox com.google.accompanist com.google.common com.google.firebase com.google.gson
            com.google.protobuf com.google.zxing com.google.crypto com.android.volley com.android.billingclient
            okhttp3 okio retrofit retrofit2 com.squareup io.ktor io.grpc io.reactivex rx com.jakewharton butterknife
            dagger org.koin timber org.slf4j ch.qos.logback org.acra io.sentry.android io.sentry.core leakcanary
            com.bumptech.glide coil coil3 com.airbnb com.facebook.react com.facebook.imagepipeline com.facebook.drawee
            io.flutter org.chromium org.apache org.jsoup org.joda org.threeten org.bouncycastle com.fasterxml
            org.greenrobot de.greenrobot io.realm com.j256.ormlite net.sqlcipher app.cash org.junit
            com.afollestad.materialdialogs com.mikepenz com.github.mikephil com.actionbarsherlock
            com.crashlytics io.fabric.sdk com.journeyapps.barcodescanner
        """),
    ),
    (Owner.FRAMEWORK, _prefixes("android com.android org.json org.xml org.xmlpull org.kxml2 org.w3c")),
)
_BUILD_SUFFIXES = frozenset(["debug", "dev", "beta", "alpha", "nightly", "staging", "release", "test", "qa", "fdroid"])
_LONGEST_DOMAIN_ENDING = 4  # "info", "tech"
_SHARED_ROOTS = frozenset(["com.github", "io.github", "io.gitlab", "com.gitlab", "com.google", "co.uk", "uk.co"])


def owner_of(cls: str, package: str) -> Owner:
    own = package.split(".")
    while len(own) > 2 and own[-1] in _BUILD_SUFFIXES:
        own.pop()
    if len(own) > 1 and cls.startswith(".".join(own) + "."):
        return Owner.APP
    if "$Proxy" in cls and cls.rpartition("$Proxy")[2].isdigit():
        return Owner.RUNTIME
    for owner, prefixes in _KNOWN:
        if cls.startswith(prefixes):
            return owner
    vendor = _vendor_segments(own)
    parts = cls.split(".")
    if len(own) < vendor or parts[:vendor] != own[:vendor]:
        return Owner.OTHER
    # One more segment in common is the app under a flavour's name, as with "org.example.notes.free".
    return Owner.APP if parts[: vendor + 1] == own[: vendor + 1] else Owner.VENDOR


def _vendor_segments(package: list[str]) -> int:
    """How much of a package's name is its maker's: a reversed domain, or a bare word where there is none."""
    if ".".join(package[:2]) in _SHARED_ROOTS:
        return 3
    return 2 if len(package[0]) <= _LONGEST_DOMAIN_ENDING else 1


def foreign_prefixes() -> tuple[str, ...]:
    """How the names of classes start that are known not to be an app's own."""
    return tuple(prefix for _, prefixes in _KNOWN for prefix in prefixes)
