package droidsweep.host.tree;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.json.JSONException;
import org.json.JSONTokener;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "plain", "say \"no\"", "C:\\notes\\", "two\nlines\u0000\u001f", "größe 😀"})
    void aStringIsReadBackAndStaysOnOneLine(String text) throws JSONException {
        String written = Json.string(new StringBuilder(), text).toString();
        assertEquals(text, new JSONTokener(written).nextValue());
        assertTrue(written.chars().allMatch(c -> c >= ' '));
    }

    @Test
    void aLongTextIsCutAsTextViewCutsIt() {
        assertEquals(
                '"' + "a".repeat(100_000) + '"',
                Json.string(new StringBuilder(), "a".repeat(100_001)).toString());
    }
}
