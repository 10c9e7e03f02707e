package org.example.orders;

import android.app.Activity;
import android.content.pm.PackageManager;
import android.widget.TextView;

abstract class Screen extends Activity {
    /** The twins have the same code, and differ in the name of their version. */
    boolean isFixed() {
        try {
            return "fixed".equals(getPackageManager().getPackageInfo(getPackageName(), 0).versionName);
        } catch (PackageManager.NameNotFoundException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    void say(String text) {
        this.<TextView>findViewById(R.id.status).setText(text);
    }

    String textOf(int id) {
        return this.<TextView>findViewById(id).getText().toString();
    }
}
