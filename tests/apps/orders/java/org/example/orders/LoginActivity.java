package org.example.orders;

import android.content.Intent;
import android.os.Bundle;

public class LoginActivity extends Screen {
    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.login);
        findViewById(R.id.sign_in).setOnClickListener(button -> signIn());
        if (Api.account(this).contains("token")) enter();
    }

    private void signIn() {
        Api.account(this).edit().putString("server", textOf(R.id.server)).apply();
        Api.call(this, "/login", Api.with("word", textOf(R.id.password)), (status, json) -> {
            if (status == 200 && json.has("grant")) {
                Api.account(this).edit().putString("token", json.optString("grant")).apply();
                enter();
            } else {
                say("Could not sign in: " + json.optString("failure", String.valueOf(status)));
            }
        });
    }

    private void enter() {
        startActivity(new Intent(this, ListActivity.class));
        finish();
    }
}
