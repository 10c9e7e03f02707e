package droidsweep.host.system.graphics;

import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Rect;
import android.graphics.pdf.PdfDocument;
import droidsweep.host.loading.DeviceLimit;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.storage.SampleFiles;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.WeakHashMap;

/** PdfDocument. Departure: each page is one picture, of a pixel for each point. No PDF can be read. */
public final class Pdfs {
    private record Page(int width, int height, byte[] jpeg) {}

    private static final class Document {
        final List<Page> pages = new ArrayList<>();
        Bitmap open;
    }

    private static final String DOCUMENT = "android.graphics.pdf.PdfDocument#";

    private static final Map<Object, Document> documents = Collections.synchronizedMap(new WeakHashMap<>());

    private Pdfs() {}

    public static void install() {
        Patches.replace(DOCUMENT + "nativeCreateDocument", call -> 1L);
        Patches.replace(DOCUMENT + "nativeStartPage", call -> {
            Bitmap any = Bitmap.createBitmap(1, 1, Bitmap.Config.ARGB_8888);
            return Reflect.call(Canvas.class, "nInitRaster", Framework.API >= 29 ? any.getNativeInstance() : any);
        });
        Patches.replace(DOCUMENT + "startPage", Pdfs::startPage);
        Patches.run(DOCUMENT + "nativeFinishPage", call -> {
            Document document = document(call);
            Bitmap page = document.open;
            document.pages.add(
                    new Page(page.getWidth(), page.getHeight(), SampleFiles.encode(page, Bitmap.CompressFormat.JPEG)));
            document.open = null;
        });
        Patches.run(
                DOCUMENT + "nativeWriteTo",
                call -> call.<OutputStream>arg(1)
                        .write(file(document(call).pages).getBytes(StandardCharsets.ISO_8859_1)));
        Patches.run("android.graphics.pdf.PdfRenderer#__constructor__", call -> {
            throw new DeviceLimit("it renders a PDF");
        });
    }

    private static Document document(Call call) {
        return documents.computeIfAbsent(call.self(), key -> new Document());
    }

    private static PdfDocument.Page startPage(Call call) throws Throwable {
        PdfDocument.Page page = (PdfDocument.Page) call.proceed();
        PdfDocument.PageInfo info = page.getInfo();
        Bitmap paper = Bitmap.createBitmap(info.getPageWidth(), info.getPageHeight(), Bitmap.Config.ARGB_8888);
        paper.eraseColor(Color.WHITE);
        document(call).open = paper;
        Canvas canvas = page.getCanvas();
        // A page's canvas refuses setBitmap.
        Reflect.call(
                Canvas.class,
                "nSetBitmap",
                canvas.getNativeCanvasWrapper(),
                Framework.API >= 29 ? paper.getNativeInstance() : paper);
        Rect content = info.getContentRect();
        canvas.clipRect(content);
        canvas.translate(content.left, content.top);
        return page;
    }

    /** One character for each byte. The objects are the catalogue, the page tree, and then three for each page. */
    private static String file(List<Page> pages) {
        List<String> objects = new ArrayList<>(List.of("<</Type/Catalog/Pages 2 0 R>>", ""));
        StringBuilder kids = new StringBuilder();
        for (Page page : pages) {
            int number = objects.size() + 1;
            kids.append(number).append(" 0 R ");
            String size = page.width() + " " + page.height();
            objects.add("<</Type/Page/Parent 2 0 R/MediaBox[0 0 " + size + "]/Contents " + (number + 1)
                    + " 0 R/Resources<</XObject<</Picture " + (number + 2) + " 0 R>>>>>>");
            objects.add(stream("", page.width() + " 0 0 " + page.height() + " 0 0 cm /Picture Do"));
            objects.add(stream(
                    "/Subtype/Image/Width " + page.width() + "/Height " + page.height()
                            + "/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode",
                    new String(page.jpeg(), StandardCharsets.ISO_8859_1)));
        }
        objects.set(1, "<</Type/Pages/Count " + pages.size() + "/Kids[" + kids + "]>>");
        StringBuilder body = new StringBuilder("%PDF-1.4\n");
        StringBuilder table = new StringBuilder("xref\n0 " + (objects.size() + 1) + "\n0000000000 65535 f \n");
        for (int i = 0; i < objects.size(); i++) {
            table.append(String.format(Locale.ROOT, "%010d 00000 n \n", body.length()));
            body.append(i + 1).append(" 0 obj\n").append(objects.get(i)).append("\nendobj\n");
        }
        return body.toString() + table + "trailer\n<</Size " + (objects.size() + 1) + "/Root 1 0 R>>\nstartxref\n"
                + body.length() + "\n%%EOF\n";
    }

    private static String stream(String entries, String content) {
        return "<<" + entries + "/Length " + content.length() + ">>\nstream\n" + content + "\nendstream";
    }
}
