package org.example.async;

import android.app.Activity;
import android.app.Dialog;
import android.app.Fragment;
import android.app.IntentService;
import android.app.LoaderManager;
import android.content.AsyncTaskLoader;
import android.content.Intent;
import android.content.Loader;
import android.os.Bundle;
import android.os.CountDownTimer;
import android.os.Handler;
import android.os.HandlerThread;
import android.os.Message;
import android.widget.TextView;
import android.widget.Toast;
import com.squareup.banner.Banner;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Only for the scan. It must name each method whose name starts with "bad", and no other. */
public class Constructs extends Activity implements LoaderManager.LoaderCallbacks<String> {
    static TextView label;
    private final ExecutorService pool = Executors.newFixedThreadPool(2);
    private Dialog dialog;

    interface Listener {
        void done();
    }

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        label = findViewById(android.R.id.title);
        dialog = new Dialog(this);
        pool.submit(() -> badInCallable());
        inBackground(this::badThroughHelper);
        new Worker(this::badThroughListener).start();
        new Timer().schedule(new TimerTask() {
            @Override
            public void run() {
                badInTimer();
            }
        }, 10);
        new CountDownTimer(5000, 1000) {
            @Override
            public void onTick(long left) {}

            @Override
            public void onFinish() {
                badAfterCountDown();
            }
        }.start();
        Handler messages = new Handler() {
            @Override
            public void handleMessage(Message message) {
                if (message.what == 1) {
                    badInMessage();
                } else {
                    dialog.show();
                }
            }
        };
        pool.execute(() -> messages.sendEmptyMessage(1));
        HandlerThread thread = new HandlerThread("second");
        new Handler(thread.getLooper()).post(this::badOnHandlerThread);
        startService(new Intent(this, Upload.class));
        getLoaderManager().initLoader(0, null, this);
        getFragmentManager().beginTransaction().add(new Page(), "page").commit();
        Banner.flash(label);
        pool.execute(() -> Banner.write("Only the config says that this touches a view"));
    }

    @Override
    public Loader<String> onCreateLoader(int id, Bundle arguments) {
        return new AsyncTaskLoader<String>(this) {
            @Override
            public String loadInBackground() {
                return badInLoader();
            }
        };
    }

    @Override
    public void onLoadFinished(Loader<String> loader, String text) {
        dialog.show();
        badAfterLoad();
    }

    @Override
    public void onLoaderReset(Loader<String> loader) {}

    public void neverCalled() {
        new Thread(() -> label.setText("Dead code")).start();
    }

    private void inBackground(Runnable work) {
        pool.execute(work);
    }

    private int badInCallable() {
        label.setText("callable");
        return 0;
    }

    private void badThroughHelper() {
        label.setText("helper");
    }

    private void badThroughListener() {
        label.setText("listener");
    }

    private void badInTimer() {
        label.setText("timer");
    }

    private void badAfterCountDown() {
        dialog.show();
    }

    private void badInMessage() {
        dialog.dismiss();
    }

    private void badOnHandlerThread() {
        Toast.makeText(this, "This thread has a looper", Toast.LENGTH_SHORT).show();
        label.setText("handler thread");
    }

    private String badInLoader() {
        return new Dialog(this).toString();
    }

    private void badAfterLoad() {
        getFragmentManager().beginTransaction().commit();
    }

    static class Worker extends Thread {
        private final Listener listener;

        Worker(Listener listener) {
            this.listener = listener;
        }

        @Override
        public void run() {
            listener.done();
        }
    }

    public static class Upload extends IntentService {
        public Upload() {
            super("upload");
        }

        @Override
        protected void onHandleIntent(Intent intent) {
            badInService();
        }

        private void badInService() {
            label.setText("service");
        }
    }

    public static class Page extends Fragment {
        @Override
        public void onStart() {
            super.onStart();
            new Handler().postDelayed(this::badOnceDetached, 3000);
            new Handler().postDelayed(this::checksItsActivity, 3000);
        }

        private void badOnceDetached() {
            getActivity().finish();
        }

        private void checksItsActivity() {
            if (getActivity() != null) {
                getActivity().finish();
            }
        }
    }
}
