package test.hybrid;

import android.app.Activity;
import android.content.Intent;
import android.graphics.Bitmap;
import android.graphics.BitmapFactory;
import android.os.Bundle;
import android.webkit.CookieManager;
import android.webkit.JavascriptInterface;
import android.webkit.WebChromeClient;
import android.webkit.WebResourceRequest;
import android.webkit.WebStorage;
import android.webkit.WebView;
import android.webkit.WebViewClient;
import android.widget.Toast;
import java.io.FileNotFoundException;

/** Shows a page of its assets. Two bugs are planted: one behind the page's form, and one behind a picked photo. */
public class Main extends Activity {
  private WebView web;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    web = new WebView(this);
    web.getSettings().setJavaScriptEnabled(true);
    web.addJavascriptInterface(new Shop(), "shop");
    web.setWebChromeClient(new WebChromeClient());
    web.setWebViewClient(new WebViewClient() {
      @Override
      public boolean shouldOverrideUrlLoading(WebView view, WebResourceRequest request) {
        boolean own = request.getUrl().getScheme().equals("shop");
        if (own) view.evaluateJavascript("[document.title, 6 * 7]", Main.this::say);
        return own;
      }
    });
    setContentView(web);
    if (saved == null) onNewIntent(getIntent());
    else web.restoreState(saved);
  }

  @Override
  protected void onSaveInstanceState(Bundle state) {
    web.saveState(state);
  }

  @Override
  protected void onNewIntent(Intent intent) {
    String url = intent.hasExtra("url") ? intent.getStringExtra("url") : "file:///android_asset/order.html";
    if (url.startsWith("<")) web.loadDataWithBaseURL("file:///notes/", url, "text/html", "utf-8", null);
    else web.loadUrl(url);
  }

  @Override
  public void onBackPressed() {
    if (web.canGoBack()) web.goBack();
    else super.onBackPressed();
  }

  @Override
  protected void onActivityResult(int request, int result, Intent data) {
    if (result != RESULT_OK) return;
    try {
      Bitmap photo = BitmapFactory.decodeStream(getContentResolver().openInputStream(data.getData()));
      if (photo == null) return;
      photo.setPixel(0, 0, 0); // Planted: a decoded bitmap is immutable.
    } catch (FileNotFoundException gone) {
      say("gone");
    }
  }

  private void say(String text) {
    Toast.makeText(this, text, Toast.LENGTH_SHORT).show();
  }

  private void book(String name, boolean gift) {
    // Planted: a gift's card takes a second name, which need not be there.
    say(gift ? "For " + name.split("  ")[1] : "Ordered by " + name);
  }

  class Shop {
    @JavascriptInterface
    public int order(String name, boolean gift) {
      runOnUiThread(() -> book(name, gift));
      return name.length();
    }

    @JavascriptInterface
    public void pickPhoto() {
      startActivityForResult(new Intent(Intent.ACTION_GET_CONTENT).setType("image/*"), 1);
    }

    @JavascriptInterface
    public void fail() {
      throw new IllegalStateException();
    }

    @JavascriptInterface
    public String visit() {
      String before = CookieManager.getInstance().getCookie("https://shop.test/");
      CookieManager.getInstance().setCookie("https://shop.test/", before == null ? "visit=first" : "visit=again");
      return String.valueOf(before);
    }

    @JavascriptInterface
    public void forget() {
      CookieManager.getInstance().removeAllCookies(null);
      WebStorage.getInstance().deleteAllData();
    }

    @JavascriptInterface
    public void work() {
      android.webkit.ServiceWorkerController.getInstance().getServiceWorkerWebSettings();
    }

    public void unmarked() {}
  }
}
