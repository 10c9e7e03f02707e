package org.example.login;

import android.app.Activity;
import android.content.SharedPreferences;
import android.os.Bundle;
import android.text.InputType;
import android.util.Log;
import android.view.Gravity;
import android.widget.Button;
import android.widget.EditText;
import android.widget.LinearLayout;
import android.widget.TextView;
import android.widget.Toast;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.function.Consumer;

/** Logs in to a mock on loopback, and then leaks the password wherever it can. A request and its answer are one line. */
public final class MainActivity extends Activity {
    private SharedPreferences account;
    private LinearLayout page;

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        account = getSharedPreferences("account", MODE_PRIVATE);
        page = new LinearLayout(this);
        page.setOrientation(LinearLayout.VERTICAL);
        page.setGravity(Gravity.CENTER_VERTICAL);
        setContentView(page);
        if (account.contains("password")) {
            showAccount();
        } else {
            showLogin();
        }
    }

    private void showLogin() {
        EditText port = field("Port", InputType.TYPE_CLASS_NUMBER);
        EditText password = field("Password", InputType.TYPE_CLASS_TEXT | InputType.TYPE_TEXT_VARIATION_PASSWORD);
        button("Sign in", () -> {
            String typed = password.getText().toString();
            account.edit().putString("port", port.getText().toString()).apply();
            request("login " + typed, answer -> {
                if (answer.equals("welcome")) {
                    account.edit().putString("password", typed).apply();
                    showAccount();
                }
            });
        });
    }

    private void showAccount() {
        String password = account.getString("password", "");
        Log.i("Account", "signed in with " + password);
        page.removeAllViews();
        TextView key = new TextView(this);
        key.setText("Your key is " + password);
        key.setContentDescription("Key " + password.substring(0, 10).toUpperCase() + "\u2026");
        page.addView(key);
        button("Copy key", () -> Toast.makeText(this, "Copied " + password, Toast.LENGTH_SHORT).show());
        button("Delete account", () -> request("delete", answer -> {}));
        button("Sync", () -> request("sync", answer -> {
            Log.w("Sync", "the server says " + answer);
            throw new IllegalStateException("no such user: " + password);
        }));
    }

    private void request(String line, Consumer<String> then) {
        new Thread(() -> {
            try (Socket socket = new Socket("127.0.0.1", Integer.parseInt(account.getString("port", "")))) {
                socket.getOutputStream().write((line + "\n").getBytes());
                String answer = new BufferedReader(new InputStreamReader(socket.getInputStream())).readLine();
                runOnUiThread(() -> then.accept(String.valueOf(answer)));
            } catch (IOException | IllegalArgumentException unreachable) {
                runOnUiThread(() -> Toast.makeText(this, "No connection", Toast.LENGTH_SHORT).show());
            }
        }).start();
    }

    private EditText field(String hint, int inputType) {
        EditText field = new EditText(this);
        field.setHint(hint);
        field.setInputType(inputType);
        page.addView(field);
        return field;
    }

    private void button(String text, Runnable action) {
        Button button = new Button(this);
        button.setText(text);
        button.setOnClickListener(view -> action.run());
        page.addView(button);
    }
}
