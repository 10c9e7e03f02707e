package droidsweep.host.system.services;

import android.graphics.ImageFormat;
import android.graphics.Rect;
import android.hardware.camera2.CameraAccessException;
import android.hardware.camera2.CameraCharacteristics;
import android.hardware.camera2.CameraMetadata;
import android.util.Range;
import android.util.Rational;
import android.util.Size;
import android.util.SizeF;
import droidsweep.host.loading.DeviceLimit;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.system.permissions.Permissions;
import java.util.List;
import java.util.Set;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowCameraCharacteristics;
import org.robolectric.shadows.StreamConfigurationMapBuilder;

/** camera2's back and front camera. They are described in full, so that CameraX starts and binds, but neither opens. */
final class Cameras {
    private static final String MANAGER = "android.hardware.camera2.CameraManager#";
    /** The format under which the camera service lists JPEG. */
    private static final int JPEG_BLOB = 0x21;

    private static final List<String> IDS = List.of("0", "1");
    private static final List<Size> SIZES = List.of(
            new Size(1920, 1440), new Size(1920, 1080), new Size(1280, 720), new Size(640, 480), new Size(320, 240));

    private Cameras() {}

    static void install() {
        Patches.replace(MANAGER + "getCameraIdList", call -> IDS.toArray(String[]::new));
        Patches.replace(MANAGER + "getConcurrentCameraIds", call -> Set.of());
        Patches.replace(MANAGER + "getCameraCharacteristics", call -> describe(call.arg(0)));
        Patches.skip(MANAGER + "setTorchMode");
        // CameraX asks this before it records a video.
        Patches.run("android.media.MediaCodec#getCodecInfo", call -> {
            throw new DeviceLimit("it needs a media codec");
        });
        Patches.run(MANAGER + "openCamera", call -> {
            Permissions.enforce("openCamera", "CAMERA");
            throw new CameraAccessException(CameraAccessException.CAMERA_ERROR, new DeviceLimit("it needs camera2"));
        });
    }

    private static CameraCharacteristics describe(String id) {
        if (id == null || !IDS.contains(id))
            throw PlatformExceptions.mark(new IllegalArgumentException("Unknown camera ID " + id));
        boolean back = id.equals(IDS.get(0));
        StreamConfigurationMapBuilder streams = StreamConfigurationMapBuilder.newBuilder();
        for (Size size : SIZES) {
            streams.addOutputSize(size)
                    .addOutputSize(ImageFormat.YUV_420_888, size)
                    .addOutputSize(JPEG_BLOB, size);
        }
        Size sensor = SIZES.get(0);
        CameraCharacteristics camera = ShadowCameraCharacteristics.newCameraCharacteristics();
        ShadowCameraCharacteristics keys = Shadow.extract(camera);
        keys.set(
                CameraCharacteristics.LENS_FACING,
                back ? CameraMetadata.LENS_FACING_BACK : CameraMetadata.LENS_FACING_FRONT);
        keys.set(CameraCharacteristics.SENSOR_ORIENTATION, back ? 90 : 270);
        keys.set(CameraCharacteristics.FLASH_INFO_AVAILABLE, back);
        keys.set(CameraCharacteristics.SCALER_STREAM_CONFIGURATION_MAP, streams.build());
        keys.set(
                CameraCharacteristics.INFO_SUPPORTED_HARDWARE_LEVEL, CameraMetadata.INFO_SUPPORTED_HARDWARE_LEVEL_FULL);
        keys.set(
                CameraCharacteristics.REQUEST_AVAILABLE_CAPABILITIES,
                new int[] {CameraMetadata.REQUEST_AVAILABLE_CAPABILITIES_BACKWARD_COMPATIBLE});
        keys.set(
                CameraCharacteristics.SENSOR_INFO_ACTIVE_ARRAY_SIZE,
                new Rect(0, 0, sensor.getWidth(), sensor.getHeight()));
        keys.set(CameraCharacteristics.SENSOR_INFO_PIXEL_ARRAY_SIZE, sensor);
        keys.set(CameraCharacteristics.SENSOR_INFO_PHYSICAL_SIZE, new SizeF(4.8f, 3.6f));
        keys.set(
                CameraCharacteristics.SENSOR_INFO_TIMESTAMP_SOURCE,
                CameraMetadata.SENSOR_INFO_TIMESTAMP_SOURCE_UNKNOWN);
        keys.set(CameraCharacteristics.LENS_INFO_AVAILABLE_FOCAL_LENGTHS, new float[] {4});
        keys.set(CameraCharacteristics.SCALER_AVAILABLE_MAX_DIGITAL_ZOOM, 4f);
        keys.set(CameraCharacteristics.CONTROL_AE_COMPENSATION_RANGE, Range.create(-4, 4));
        keys.set(CameraCharacteristics.CONTROL_AE_COMPENSATION_STEP, new Rational(1, 2));
        keys.set(CameraCharacteristics.CONTROL_AE_AVAILABLE_MODES, new int[] {CameraMetadata.CONTROL_AE_MODE_ON});
        keys.set(CameraCharacteristics.CONTROL_AF_AVAILABLE_MODES, new int[] {CameraMetadata.CONTROL_AF_MODE_AUTO});
        keys.set(CameraCharacteristics.CONTROL_AWB_AVAILABLE_MODES, new int[] {CameraMetadata.CONTROL_AWB_MODE_AUTO});
        return camera;
    }
}
