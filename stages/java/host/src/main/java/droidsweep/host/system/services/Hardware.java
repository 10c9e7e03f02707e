package droidsweep.host.system.services;

import android.content.Intent;
import android.graphics.Bitmap;
import android.hardware.Camera;
import android.hardware.Sensor;
import android.location.Location;
import android.location.LocationManager;
import android.media.CamcorderProfile;
import android.media.MediaRecorder.AudioEncoder;
import android.media.MediaRecorder.OutputFormat;
import android.media.MediaRecorder.VideoEncoder;
import android.net.DhcpInfo;
import android.os.BatteryManager;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.common.Callbacks;
import droidsweep.host.system.components.Broadcasts;
import droidsweep.host.system.network.Connectivity;
import droidsweep.host.system.storage.SampleFiles;
import droidsweep.host.threads.AppClock;
import droidsweep.host.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowCamcorderProfile;
import org.robolectric.shadows.ShadowLocationManager;
import org.robolectric.shadows.ShadowSensor;

/** A phone that lies still on its charger, in Greenwich. Robolectric's managers serve, with a phone's answers. */
public final class Hardware {
    public static final int FIX_MS = 500;

    @SuppressWarnings("deprecation") // apps still use this part of Android
    private static final List<Integer> SENSORS = List.of(
            Sensor.TYPE_ACCELEROMETER,
            Sensor.TYPE_MAGNETIC_FIELD,
            Sensor.TYPE_ORIENTATION,
            Sensor.TYPE_GYROSCOPE,
            Sensor.TYPE_LIGHT,
            Sensor.TYPE_PROXIMITY,
            Sensor.TYPE_GRAVITY,
            Sensor.TYPE_LINEAR_ACCELERATION,
            Sensor.TYPE_ROTATION_VECTOR);

    private static final Set<String> FEATURES = Set.of(
            "camera",
            "camera.any",
            "camera.autofocus",
            "fingerprint",
            "microphone",
            "telephony",
            "sensor.accelerometer",
            "sensor.compass",
            "sensor.gyroscope",
            "sensor.light",
            "sensor.proximity",
            "wifi.direct");

    private static final Map<Integer, Sensor> sensors = new ConcurrentHashMap<>();
    private static boolean located;
    private static boolean searching;

    private Hardware() {}

    public static void install() {
        Binders.packageManager()
                .on(
                        "hasSystemFeature",
                        call -> FEATURES.contains(
                                        String.valueOf(call.<String>arg(0)).replace("android.hardware.", ""))
                                ? true
                                : call.proceed());
        Patches.replace(
                "android.hardware.SensorManager#getDefaultSensor",
                call -> sensors(call.arg(0)).findFirst().orElse(null));
        Patches.replace(
                "android.hardware.SensorManager#getSensorList",
                call -> sensors(call.arg(0)).toList());
        Patches.replace("android.os.BatteryManager#getIntProperty", call -> switch (call.flags(0)) {
            case BatteryManager.BATTERY_PROPERTY_CAPACITY -> 100;
            case BatteryManager.BATTERY_PROPERTY_STATUS -> BatteryManager.BATTERY_STATUS_FULL;
            default -> 0;
        });
        Patches.replace("android.os.BatteryManager#isCharging", call -> true);
        Patches.replace(
                "android.net.wifi.WifiManager#isWifiEnabled",
                call -> (Boolean) call.proceed() && Connectivity.isConnected());
        Patches.replace("android.net.wifi.WifiManager#getDhcpInfo", call -> new DhcpInfo());
        Map.of(
                        "getNetworkCountryIso",
                        "us",
                        "getSimCountryIso",
                        "us",
                        "getNetworkOperator",
                        "310260",
                        "getSimOperator",
                        "310260",
                        "getNetworkOperatorName",
                        "Android",
                        "getSimOperatorName",
                        "Android")
                .forEach((method, answer) ->
                        Patches.replace("android.telephony.TelephonyManager#" + method, call -> answer));
        Patches.replace(
                "android.telephony.TelephonyManager#getDeviceId",
                call -> call.proceed() instanceof String id ? id : "358240051111110");
        installLocation();
        installCamera();
        Events.WIPE.add(() -> Broadcasts.stick(battery()));
    }

    private static void installLocation() {
        for (String method : List.of("requestLocationUpdates", "requestSingleUpdate", "getCurrentLocation")) {
            Patches.run("android.location.LocationManager#" + method, call -> {
                call.proceed();
                located = true;
                ShadowLocationManager manager = Shadow.extract(call.self());
                // One fix serves all requests. A listener that asks again would otherwise multiply them without end.
                if (searching) return;
                searching = true;
                Callbacks.onMainThread(FIX_MS, () -> {
                    searching = false;
                    manager.simulateLocation(fix());
                });
            });
        }
        // Its listeners are kept in static fields.
        Events.PROCESS_END.add(() -> {
            if (located) ShadowLocationManager.reset();
            located = searching = false;
        });
    }

    @SuppressWarnings("deprecation") // apps still use this part of Android
    private static void installCamera() {
        Patches.replace("android.hardware.Camera#getNumberOfCameras", call -> 1);
        Patches.skip("android.hardware.Camera#getCameraInfo");
        Patches.run("android.hardware.Camera#takePicture", call -> {
            Camera.PictureCallback jpeg = call.arg(call.args().length - 1);
            byte[] picture = SampleFiles.encode(SampleFiles.picture(0), Bitmap.CompressFormat.JPEG);
            if (jpeg != null) Callbacks.onMainThread(1, () -> jpeg.onPictureTaken(picture, call.self()));
        });
        Patches.replace("android.media.CamcorderProfile#hasProfile", call -> records(call));
        Patches.replace("android.media.CamcorderProfile#get", call -> {
            if (!records(call))
                throw PlatformExceptions.mark(new RuntimeException("Error retrieving camcorder profile params"));
            return ShadowCamcorderProfile.createProfile(
                    30,
                    quality(call),
                    OutputFormat.MPEG_4,
                    VideoEncoder.H264,
                    2_000_000,
                    30,
                    SampleFiles.WIDTH,
                    SampleFiles.HEIGHT,
                    AudioEncoder.AAC,
                    96_000,
                    48_000,
                    1);
        });
        Cameras.install();
    }

    /** The qualities up to 1080p, also as time lapses, which are numbered from 1000. */
    private static boolean records(Call call) {
        return quality(call) <= CamcorderProfile.QUALITY_TIME_LAPSE_1080P
                && quality(call) % CamcorderProfile.QUALITY_TIME_LAPSE_LOW <= CamcorderProfile.QUALITY_1080P;
    }

    private static int quality(Call call) {
        return call.flags(call.args().length - 1);
    }

    @SuppressWarnings("deprecation") // apps still use this part of Android
    private static Stream<Sensor> sensors(int type) {
        return SENSORS.stream()
                .filter(one -> type == Sensor.TYPE_ALL || one == type)
                .map(one -> sensors.computeIfAbsent(one, key -> {
                    Sensor sensor = ShadowSensor.newInstance(key);
                    Reflect.set(sensor, "mName", "Sensor " + key);
                    Reflect.set(sensor, "mVendor", "Android");
                    return sensor;
                }));
    }

    public static Location fix() {
        Location fix = new Location(LocationManager.GPS_PROVIDER);
        fix.setLatitude(51.4779);
        fix.setLongitude(-0.0015);
        fix.setAccuracy(5);
        fix.setTime(AppClock.currentTimeMillis());
        fix.setElapsedRealtimeNanos(Clock.now());
        return fix;
    }

    private static Intent battery() {
        return new Intent(Intent.ACTION_BATTERY_CHANGED)
                .putExtra(BatteryManager.EXTRA_PRESENT, true)
                .putExtra(BatteryManager.EXTRA_LEVEL, 100)
                .putExtra(BatteryManager.EXTRA_SCALE, 100)
                .putExtra(BatteryManager.EXTRA_STATUS, BatteryManager.BATTERY_STATUS_FULL)
                .putExtra(BatteryManager.EXTRA_PLUGGED, BatteryManager.BATTERY_PLUGGED_AC)
                .putExtra(BatteryManager.EXTRA_HEALTH, BatteryManager.BATTERY_HEALTH_GOOD)
                .putExtra(BatteryManager.EXTRA_TEMPERATURE, 250)
                .putExtra(BatteryManager.EXTRA_VOLTAGE, 4_200)
                .putExtra(BatteryManager.EXTRA_TECHNOLOGY, "Li-ion");
    }
}
