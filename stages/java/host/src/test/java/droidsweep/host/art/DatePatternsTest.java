package droidsweep.host.art;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.text.SimpleDateFormat;
import java.time.Instant;
import java.util.Date;
import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatePatternsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            cccc | Sunday
            ccc d | Sun 15
            h B | 2 PM
            HH:mmZZZZZ | 14:00+02:00
            HH:mmZ | 14:00+0200
            'cab $1' yyyy | cab $1 2025
            """)
    void theJdkFormatsAndroidsLetters(String pattern, String expected) {
        SimpleDateFormat format = new SimpleDateFormat(DatePatterns.toJdk(pattern), Locale.US);
        format.setTimeZone(TimeZone.getTimeZone("GMT+2"));
        assertEquals(expected, format.format(Date.from(Instant.parse("2025-06-15T12:00:00Z"))));
    }
}
