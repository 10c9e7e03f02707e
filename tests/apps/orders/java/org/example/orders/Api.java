package org.example.orders;

import android.content.Context;
import android.content.SharedPreferences;
import android.os.Handler;
import android.os.Looper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.CertificatePinner;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.json.JSONException;
import org.json.JSONObject;

/** The app's server, over HTTPS with its own authority and a pinned key. The tests generate `Trust`. */
final class Api {
    /** It runs on the main thread. The status is 0 if no answer came, and `json` is empty if it was no JSON. */
    interface Listener {
        void answered(int status, JSONObject json);
    }

    private static OkHttpClient client;

    private Api() {}

    static SharedPreferences account(Context context) {
        return context.getSharedPreferences("account", Context.MODE_PRIVATE);
    }

    static void call(Context context, String path, JSONObject body, Listener listener) {
        Handler main = new Handler(Looper.getMainLooper());
        HttpUrl url = HttpUrl.parse("https://" + account(context).getString("server", "") + path);
        if (url == null) {
            main.post(() -> listener.answered(0, new JSONObject()));
            return;
        }
        Request.Builder request = new Request.Builder()
                .url(url.newBuilder()
                        .addQueryParameter("at", String.valueOf(System.currentTimeMillis()))
                        .addQueryParameter("n", UUID.randomUUID().toString())
                        .build());
        if (account(context).contains("token")) {
            request.header("Authorization", "Bearer " + account(context).getString("token", ""));
        }
        if (body != null) request.post(RequestBody.create(body.toString(), MediaType.get("application/json")));
        client().newCall(request.build()).enqueue(new Callback() {
            @Override
            public void onResponse(Call call, Response response) {
                try (Response open = response) {
                    JSONObject json = parse(open.body().string());
                    main.post(() -> listener.answered(open.code(), json));
                } catch (IOException cut) {
                    onFailure(call, cut);
                }
            }

            @Override
            public void onFailure(Call call, IOException failure) {
                main.post(() -> listener.answered(0, with("failure", failure.getClass().getSimpleName())));
            }
        });
    }

    static JSONObject with(String name, Object value) {
        return new JSONObject(java.util.Collections.singletonMap(name, value.toString()));
    }

    private static JSONObject parse(String text) {
        try {
            return new JSONObject(text);
        } catch (JSONException other) {
            return new JSONObject();
        }
    }

    private static OkHttpClient client() {
        if (client != null) return client;
        try {
            KeyStore roots = KeyStore.getInstance(KeyStore.getDefaultType());
            roots.load(null, null);
            ByteArrayInputStream pem = new ByteArrayInputStream(Trust.AUTHORITY.getBytes());
            roots.setCertificateEntry("own", CertificateFactory.getInstance("X.509").generateCertificate(pem));
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(roots);
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(null, trust.getTrustManagers(), null);
            client = new OkHttpClient.Builder()
                    .sslSocketFactory(tls.getSocketFactory(), (X509TrustManager) trust.getTrustManagers()[0])
                    .certificatePinner(new CertificatePinner.Builder().add("localhost", Trust.PIN).build())
                    .build();
            return client;
        } catch (GeneralSecurityException | IOException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
