package droidsweep.host.system.network;

import droidsweep.host.runtime.Channel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** Asks droidsweep.http.gateway, which reads the app's HTTP and decides what it gets back. */
final class Gateway {
    /** A recording answers, and no socket leads anywhere. */
    static final boolean IS_RECORDED = Boolean.getBoolean("droidsweep.recorded");

    /** What a connection is to do next. The fields are those of the gateway's `Turn`. */
    record Turn(byte[] forward, byte[] give, String then, String arrives, boolean releases) {}

    private Gateway() {}

    /** Hands over what the app has written since it last read. */
    static Turn sent(int connection, String origin, byte[] bytes, Certificate[] chain) throws IOException {
        JSONArray certificates = new JSONArray();
        try {
            for (Certificate certificate : chain) certificates.put(encode(certificate.getEncoded()));
        } catch (CertificateException unwritable) {
            throw new IOException(unwritable);
        }
        return turn(
                ask("sent", "connection", connection, "origin", origin, "data", encode(bytes), "chain", certificates));
    }

    /** Hands over what the server has written. No bytes mean that it has closed the connection. */
    static Turn received(int connection, byte[] bytes) throws IOException {
        return turn(ask("received", "connection", connection, "data", encode(bytes)));
    }

    /** The certificates that a recorded server shows, its own first. */
    static Certificate[] certificates(String origin) throws IOException {
        JSONArray encoded = ask("certificates", "origin", origin).optJSONArray("chain");
        Certificate[] chain = new Certificate[encoded.length()];
        try {
            for (int i = 0; i < chain.length; i++) {
                var der = new ByteArrayInputStream(decode(encoded.optString(i)));
                chain[i] = CertificateFactory.getInstance("X.509").generateCertificate(der);
            }
        } catch (CertificateException unreadable) {
            throw new IOException(unreadable);
        }
        return chain;
    }

    private static JSONObject ask(String question, Object... fields) throws IOException {
        try {
            JSONObject object = new JSONObject().put("ask", question);
            for (int i = 0; i < fields.length; i += 2) object.put((String) fields[i], fields[i + 1]);
            String answer = Channel.exchange(object.toString());
            if (answer == null) throw new IOException("the device is closing");
            return new JSONObject(answer);
        } catch (JSONException unreadable) {
            throw new IOException(unreadable);
        }
    }

    private static Turn turn(JSONObject answer) {
        return new Turn(
                decode(answer.optString("forward")),
                decode(answer.optString("give")),
                answer.optString("then"),
                answer.optString("arrives"),
                answer.optBoolean("releases"));
    }

    private static String encode(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    private static byte[] decode(String text) {
        return Base64.getDecoder().decode(text);
    }
}
