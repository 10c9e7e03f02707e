package droidsweep.host.art;

import droidsweep.host.loading.Reroute;
import droidsweep.host.runtime.Reflect;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.SAXException;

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
}
