package org.example.async;

import android.app.Activity;
import android.app.Dialog;
import android.os.Bundle;
import android.widget.TextView;
import androidx.lifecycle.LifecycleOwnerKt;
import kotlinx.coroutines.BuildersKt;
import kotlinx.coroutines.BuildersKt.Block;
import kotlinx.coroutines.Dispatchers;
import kotlinx.coroutines.GlobalScope;

/** Only for the scan: coroutines in the shape that the Kotlin compiler gives them. */
public class Coroutines extends Activity {
    private TextView label;
    private Dialog dialog;

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        BuildersKt.launch(GlobalScope.INSTANCE, null, new Block() {
            @Override
            public void invokeSuspend() {
                badInGlobalScope();
                BuildersKt.withContext(Dispatchers.getMain(), new Block() {
                    @Override
                    public void invokeSuspend() {
                        Coroutines.this.label.setText("back on the main thread");
                    }
                });
            }
        });
        BuildersKt.launch(LifecycleOwnerKt.getLifecycleScope(this), null, new Block() {
            int label;

            @Override
            public void invokeSuspend() {
                if (label == 0) {
                    getFragmentManager().beginTransaction().commit(); // it has not suspended yet
                    label = 1;
                    BuildersKt.withContext(Dispatchers.getIO(), new Load());
                    return;
                }
                dialog.show(); // the scope ends with the activity
                badAfterSuspending();
            }
        });
    }

    private void badInGlobalScope() {
        label.setText("default dispatcher");
    }

    private void badAfterSuspending() {
        getFragmentManager().beginTransaction().commit();
    }

    static class Load implements Block {
        @Override
        public void invokeSuspend() {}
    }
}
