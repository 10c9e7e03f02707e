package droidsweep.host.system.apps;

import android.content.Intent;
import android.content.pm.PackageManager;
import droidsweep.host.activity.Activities;
import droidsweep.host.activity.ForeignScreen;
import droidsweep.host.loading.AppLoader;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Patches;
import droidsweep.host.system.common.Callbacks;
import droidsweep.host.system.google.PlayServices;
import droidsweep.host.system.google.SignIn;
import droidsweep.host.system.identity.ScreenLock;
import droidsweep.host.system.permissions.PermissionPrompt;
import droidsweep.host.system.permissions.Permissions;
import droidsweep.host.system.providers.MediaRequests;
import java.util.List;
import java.util.Objects;

/** The apps that a phone comes with. An intent that none of them takes fails as it does there. */
public final class OtherApps {
    static final String LAUNCHER = "com.android.launcher3";

    private static final String VPN_DIALOGS = "com.android.vpndialogs";
    private static final String FILE = "|content|file";
    private static final String CONTACT =
            "vnd.android.cursor.(dir|item)/(contact|person|raw_contact|phone|email|postal).*";
    private static final String MEDIA = "(image|video|audio)/.*|vnd.android.cursor.dir/(image|video|audio)";

    /** The first that takes an intent gets it. */
    static final List<OtherApp> ALL = List.of(
            new OtherApp("com.android.camera2", "Camera")
                    .shows(CameraApp::show)
                    .takes("android.media.action.((IMAGE|VIDEO)_CAPTURE|(STILL_IMAGE|VIDEO)_CAMERA)(_SECURE)?"),
            new OtherApp("com.android.contacts", "Contacts")
                    .shows(Pickers::contacts)
                    .takes("PICK GET_CONTENT VIEW EDIT INSERT INSERT_OR_EDIT", FILE, CONTACT)
                    .takes("com.android.contacts.action..* android.provider.action.QUICK_CONTACT"),
            new OtherApp("com.android.gallery3d", "Gallery")
                    .shows(Pickers::gallery)
                    .takes("PICK VIEW EDIT ATTACH_DATA", FILE + "|https?", MEDIA)
                    .takes("SET_WALLPAPER com.android.camera.action.CROP")
                    .takes(Framework.API >= 33 ? "android.provider.action.PICK_IMAGES" : "SET_WALLPAPER"),
            new OtherApp("com.android.documentsui", "Files")
                    .shows(Pickers::files)
                    .takes("GET_CONTENT OPEN_DOCUMENT CREATE_DOCUMENT", FILE, ".+")
                    .takes("PICK", FILE, "\\*/\\*")
                    .takes("OPEN_DOCUMENT_TREE VIEW_DOWNLOADS android.os.storage.action..*")
                    .takes("VIEW", FILE, "\\*/\\*|text/.*|application/(pdf|zip)|vnd.android.document/.*"),
            new OtherApp("com.android.soundpicker", "Sounds")
                    .shows(Pickers::ringtones)
                    .takes("RINGTONE_PICKER"),
            new OtherApp("com.android.chrome", "Browser")
                    .takes("VIEW", "https?|about", "|text/.*|application/xhtml.*")
                    .takes("WEB_SEARCH SEARCH"),
            new OtherApp("com.android.email", "Mail")
                    .takes("VIEW SENDTO SEND", "mailto", ".*")
                    .takes("SEND SEND_MULTIPLE", FILE, ".+"),
            new OtherApp("com.android.messaging", "Messages")
                    .takes("VIEW SENDTO", "(sms|mms)(to)?", ".*")
                    .takes("VIEW", FILE, "vnd.android-dir/mms-sms"),
            new OtherApp("com.android.dialer", "Phone")
                    .takes("DIAL CALL_BUTTON")
                    .takes("VIEW CALL", "tel|voicemail", ""),
            new OtherApp("com.android.calendar", "Calendar")
                    .takes("VIEW EDIT INSERT", FILE, "time/epoch|vnd.android.cursor.*/event"),
            new OtherApp("com.android.deskclock", "Clock")
                    .takes("SET_ALARM SET_TIMER SHOW_ALARMS SHOW_TIMERS DISMISS_ALARM DISMISS_TIMER SNOOZE_ALARM"),
            new OtherApp("com.google.android.apps.maps", "Maps").takes("VIEW", "geo|google.navigation", ""),
            new OtherApp(PlayServices.STORE, "Store").takes("VIEW", "market|https?", ""),
            new OtherApp("com.android.packageinstaller", "Installer")
                    .takes("INSTALL_PACKAGE UNINSTALL_PACKAGE DELETE")
                    .takes("VIEW", FILE, "application/vnd.android.package-archive"),
            new OtherApp("com.android.settings", "Settings")
                    .shows(ScreenLock::show)
                    .takes("android.settings..* android.app.action..* POWER_USAGE_SUMMARY "
                            + "android.bluetooth.adapter.action..* "
                            + "android.appwidget.action.APPWIDGET_(PICK|BIND) PICK_ACTIVITY "
                            + "android.service.wallpaper..* android.speech.tts.engine..* "
                            + "com.android.settings..* android.credentials..* "
                            + "android.search.action..* android.net.wifi..* "
                            + "android.provider.Telephony..* MANAGE_NETWORK_USAGE "
                            + "MANAGE_PACKAGE_STORAGE CREATE_SHORTCUT android.bluetooth.devicepicker.action.LAUNCH "
                            + "android.nfc.cardemulation.action..*"),
            new OtherApp("com.android.quicksearchbox", "Assistant")
                    .takes("android.speech.action..* android.provider.MediaStore.RECORD_SOUND ASSIST VOICE_COMMAND"),
            new OtherApp("com.android.music", "Music")
                    .takes("MUSIC_PLAYER android.media.action.MEDIA_PLAY_FROM_SEARCH"),
            new OtherApp("com.android.systemui", "System UI").withoutIcon(),
            new OtherApp(VPN_DIALOGS, "VPN").withoutIcon(),
            new OtherApp("com.android.permissioncontroller", "Permissions")
                    .withoutIcon()
                    .takes("android.app.role.action..* AUTO_REVOKE_PERMISSIONS"),
            new OtherApp("com.android.keychain", "Key Chain").withoutIcon().takes("com.android.keychain.CHOOSER"),
            new OtherApp("com.android.certinstaller", "Certificates")
                    .withoutIcon()
                    .takes("VIEW", FILE, "application/x-(x509-.*|pkcs12|pem-file)"),
            new OtherApp("com.android.phone", "Calls")
                    .withoutIcon()
                    .takes("android.telecom.action..* android.telephony.action..*"),
            new OtherApp("com.android.bluetooth", "Bluetooth").withoutIcon(),
            new OtherApp("com.android.musicfx", "Equalizer")
                    .withoutIcon()
                    .takes("android.media.action.DISPLAY_AUDIO_EFFECT_CONTROL_PANEL"),
            new OtherApp("com.android.providers.downloads", "Downloads").withoutIcon(),
            new OtherApp(MediaRequests.PACKAGE, "Media Storage").withoutIcon().shows(MediaRequests::show),
            new OtherApp(LAUNCHER, "Home").withoutIcon(),
            new OtherApp(PlayServices.PACKAGE, "Google Play services")
                    .withoutIcon()
                    .shows(SignIn::show)
                    .takes(SignIn.ACTION),
            new OtherApp("android", "Chooser").withoutIcon().takes("CHOOSER"));

    private OtherApps() {}

    public static void install() {
        Activities.outside = OtherApps::open;
        OtherPackages.install();
        CameraApp.install();
        Patches.replace(
                "android.net.VpnService#prepare",
                call -> new Intent().setClassName(VPN_DIALOGS, VPN_DIALOGS + ".ConfirmDialog"));
    }

    static List<OtherApp> matching(Intent given, String type) {
        Intent intent = new Intent(given.getSelector() == null ? given : given.getSelector());
        intent.setDataAndType(intent.getData(), type);
        return ALL.stream().filter(app -> app.matches(intent)).toList();
    }

    @SuppressWarnings("deprecation") // API 28 lacks the replacement
    private static ForeignScreen open(Intent intent, String type) {
        intent.setExtrasClassLoader(AppLoader.current());
        if (PackageManager.ACTION_REQUEST_PERMISSIONS.equals(intent.getAction())) return PermissionPrompt.open(intent);
        if (Intent.ACTION_CHOOSER.equals(intent.getAction())
                && intent.getParcelableExtra(Intent.EXTRA_INTENT) instanceof Intent chosen) {
            ForeignScreen screen = open(chosen, chosen.resolveType(Callbacks.context()));
            if (screen != null) return screen;
        }
        List<OtherApp> apps = matching(intent, type);
        if (apps.isEmpty()) return null;
        checkPermission(Objects.toString(intent.getAction(), ""));
        ForeignScreen screen = new ForeignScreen(apps.get(0).activity(), false);
        apps.get(0).pages.accept(screen, intent.setDataAndType(intent.getData(), type));
        return screen;
    }

    private static void checkPermission(String action) {
        if (action.equals(Intent.ACTION_CALL)) Permissions.enforce("starting " + action, "CALL_PHONE");
        // An app that does not ask for the camera may use the camera app, but one that was refused may not.
        if (action.endsWith("_CAPTURE") && Permissions.isRequested("CAMERA")) {
            Permissions.enforce("starting " + action, "CAMERA");
        }
    }
}
