package androidx.swiperefreshlayout.widget;

import android.content.Context;
import android.view.MotionEvent;
import android.widget.LinearLayout;

/** Stands in for the library's: a long pull down calls the listener. */
public class SwipeRefreshLayout extends LinearLayout {
    public interface OnRefreshListener {
        void onRefresh();
    }

    private OnRefreshListener listener;
    private float start;

    public SwipeRefreshLayout(Context context) {
        super(context);
        setOrientation(VERTICAL);
    }

    public void setOnRefreshListener(OnRefreshListener listener) {
        this.listener = listener;
    }

    @Override
    public boolean onTouchEvent(MotionEvent event) {
        if (event.getAction() == MotionEvent.ACTION_DOWN) start = event.getY();
        if (event.getAction() == MotionEvent.ACTION_UP && event.getY() - start > 400) listener.onRefresh();
        return true;
    }
}
