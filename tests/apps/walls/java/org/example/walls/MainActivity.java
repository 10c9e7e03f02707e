package org.example.walls;

import android.app.Activity;
import android.os.Bundle;
import android.text.InputType;
import android.webkit.WebView;
import android.widget.Button;
import android.widget.EditText;
import android.widget.FrameLayout;
import android.widget.LinearLayout;
import android.widget.TextView;
import android.widget.Toast;

/** One activity, in Polish. The generated class Variant says which screen it shows. */
public final class MainActivity extends Activity {
    private LinearLayout page;
    private int count;

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        switch (Variant.NAME) {
            case "web" -> showWebPage("about:blank");
            case "site" -> showWebPage("https://shop.test/");
            case "root" -> setContentView(new FrameLayout(this));
            case "login" -> showLogin();
            case "error" -> showError();
            default -> showCounter();
        }
    }

    private void showWebPage(String url) {
        WebView web = new WebView(this);
        web.getSettings().setJavaScriptEnabled(true);
        web.loadUrl(url);
        setContentView(web);
    }

    private void showLogin() {
        TextView status = open("Logowanie");
        field("E-mail", InputType.TYPE_TEXT_VARIATION_EMAIL_ADDRESS);
        field("Hasło", InputType.TYPE_TEXT_VARIATION_PASSWORD);
        button("Zaloguj", () -> status.setText("Błędne dane"));
        button("Załóż konto", this::showRegistration);
        button("Nie pamiętam hasła", this::showReminder);
    }

    private void showRegistration() {
        TextView status = open("Rejestracja");
        field("E-mail", InputType.TYPE_TEXT_VARIATION_EMAIL_ADDRESS);
        field("Nowe hasło", InputType.TYPE_TEXT_VARIATION_PASSWORD);
        button("Wyślij", () -> status.setText("Brak sieci"));
        button("Wstecz", this::showLogin);
    }

    private void showReminder() {
        TextView status = open("Przypomnienie");
        field("E-mail", InputType.TYPE_TEXT_VARIATION_EMAIL_ADDRESS);
        button("Wyślij", () -> status.setText("Wysłano"));
        button("Wstecz", this::showLogin);
    }

    private void showError() {
        open("Coś poszło nie tak");
        button("Ponów", () -> Toast.makeText(this, "Brak sieci", Toast.LENGTH_SHORT).show());
    }

    private void showCounter() {
        TextView status = open("Licznik");
        button("Dodaj", () -> status.setText(String.valueOf(++count)));
    }

    /** Returns the new page's line of status. */
    private TextView open(String title) {
        page = new LinearLayout(this);
        page.setOrientation(LinearLayout.VERTICAL);
        page.setFitsSystemWindows(true);
        setContentView(page);
        TextView heading = new TextView(this);
        TextView status = new TextView(this);
        heading.setText(title);
        page.addView(heading);
        page.addView(status);
        return status;
    }

    private void field(String hint, int variation) {
        EditText field = new EditText(this);
        field.setHint(hint);
        field.setInputType(InputType.TYPE_CLASS_TEXT | variation);
        page.addView(field);
    }

    private void button(String text, Runnable action) {
        Button button = new Button(this);
        button.setText(text);
        button.setOnClickListener(view -> action.run());
        page.addView(button);
    }
}
