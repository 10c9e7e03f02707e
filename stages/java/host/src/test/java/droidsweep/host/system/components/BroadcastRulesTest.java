package droidsweep.host.system.components;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import android.content.Intent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BroadcastRulesTest {
    @ParameterizedTest
    @ValueSource(strings = {Intent.ACTION_BOOT_COMPLETED, Intent.ACTION_MEDIA_MOUNTED, Intent.ACTION_SCREEN_OFF})
    void anAppMayNotSendAProtectedBroadcast(String action) {
        SecurityException refusal =
                assertThrows(SecurityException.class, () -> BroadcastRules.checkSender(new Intent(action)));
        assertEquals("Permission Denial: not allowed to send broadcast " + action, refusal.getMessage());
    }

    @Test
    void anAppMaySendItsOwnActionOrNone() {
        assertDoesNotThrow(() -> BroadcastRules.checkSender(new Intent("org.example.SYNC")));
        assertDoesNotThrow(() -> BroadcastRules.checkSender(new Intent()));
    }

    @Test
    void aBroadcastForRegisteredReceiversSkipsTheManifest() {
        Intent explicit = new Intent("org.example.SYNC").setPackage("org.example");
        assertFalse(BroadcastRules.reachesManifest(explicit.addFlags(Intent.FLAG_RECEIVER_REGISTERED_ONLY)));
    }
}
