import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicVerifier;

/** Prints each method in which a local or a stack slot is read as the wrong kind, then a count. Usage: JAR... */
public final class CheckKinds {
  public static void main(String[] jars) throws Exception {
    int methods = 0;
    for (String jar : jars) {
      try (ZipFile zip = new ZipFile(jar)) {
        for (ZipEntry entry : Collections.list(zip.entries())) {
          if (!entry.getName().endsWith(".class")) continue;
          ClassNode type = new ClassNode();
          new ClassReader(zip.getInputStream(entry)).accept(type, ClassReader.SKIP_DEBUG);
          for (MethodNode method : type.methods) check(jar, type, method);
          methods += type.methods.size();
        }
      }
    }
    System.out.println(methods + " methods");
  }

  private static void check(String jar, ClassNode type, MethodNode method) {
    try {
      new Analyzer<>(new BasicVerifier()).analyze(type.name, method);
    } catch (AnalyzerException wrong) {
      System.out.println(jar + " " + type.name + "." + method.name + method.desc + ": " + wrong.getMessage());
    }
  }
}
