package droidsweep.host.art;

import android.util.Xml;
import droidsweep.host.loading.Reroute;
import droidsweep.host.runtime.Reflect;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.ContentHandler;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.XMLReader;

/** Android's XML parsers, which fetch no DTD. Its SAX parser is native, so the JDK's is set up to act alike. */
public final class XmlParsers {
    private XmlParsers() {}

    @Reroute(value = DocumentBuilderFactory.class, name = "newInstance")
    public static DocumentBuilderFactory documentBuilders() {
        return Reflect.make(Reflect.type("org.apache.harmony.xml.parsers.DocumentBuilderFactoryImpl"));
    }

    @Reroute(value = SAXParserFactory.class, name = "newInstance")
    public static SAXParserFactory saxParsers() throws ParserConfigurationException, SAXException {
        SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
        factory.setNamespaceAware(true); // Android fills in local names unless it is told not to.
        factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
        factory.setFeature("http://xml.org/sax/features/external-general-entities", false);
        factory.setFeature("http://xml.org/sax/features/external-parameter-entities", false);
        return factory;
    }

    @Reroute(Xml.class)
    public static void parse(String xml, ContentHandler handler) throws IOException, SAXException {
        parse(new StringReader(xml), handler);
    }

    @Reroute(Xml.class)
    public static void parse(Reader xml, ContentHandler handler) throws IOException, SAXException {
        parse(new InputSource(xml), handler);
    }

    @Reroute(Xml.class)
    public static void parse(InputStream xml, Xml.Encoding encoding, ContentHandler handler)
            throws IOException, SAXException {
        InputSource source = new InputSource(xml);
        source.setEncoding(encoding.name().replace('_', '-'));
        parse(source, handler);
    }

    private static void parse(InputSource source, ContentHandler handler) throws IOException, SAXException {
        try {
            XMLReader reader = saxParsers().newSAXParser().getXMLReader();
            reader.setContentHandler(handler);
            reader.parse(source);
        } catch (ParserConfigurationException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
