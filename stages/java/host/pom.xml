<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>droidsweep</groupId>
    <artifactId>parent</artifactId>
    <version>0</version>
  </parent>
  <artifactId>host</artifactId>
  <description>Runs an app on Android's framework in a JVM: the embedded device.</description>

  <dependencies>
    <dependency><groupId>org.robolectric</groupId><artifactId>android-all</artifactId></dependency>
    <dependency><groupId>org.robolectric</groupId><artifactId>annotations</artifactId></dependency>
    <dependency><groupId>org.robolectric</groupId><artifactId>nativeruntime</artifactId></dependency>
    <dependency><groupId>org.robolectric</groupId><artifactId>pluginapi</artifactId></dependency>
    <dependency><groupId>org.robolectric</groupId><artifactId>resources</artifactId></dependency>
    <dependency><groupId>org.robolectric</groupId><artifactId>robolectric</artifactId></dependency>
    <dependency><groupId>org.robolectric</groupId><artifactId>sandbox</artifactId></dependency>
    <dependency><groupId>org.robolectric</groupId><artifactId>shadowapi</artifactId></dependency>
    <dependency><groupId>org.robolectric</groupId><artifactId>shadows-framework</artifactId></dependency>
    <dependency><groupId>org.robolectric</groupId><artifactId>utils</artifactId></dependency>
    <dependency><groupId>com.google.guava</groupId><artifactId>guava</artifactId></dependency>
    <dependency><groupId>com.ibm.icu</groupId><artifactId>icu4j</artifactId></dependency>
    <dependency><groupId>org.bouncycastle</groupId><artifactId>bcprov-jdk18on</artifactId></dependency>
    <dependency><groupId>org.ow2.asm</groupId><artifactId>asm</artifactId></dependency>
    <dependency><groupId>org.ow2.asm</groupId><artifactId>asm-commons</artifactId></dependency>
    <dependency><groupId>org.ow2.asm</groupId><artifactId>asm-tree</artifactId></dependency>
    <dependency><groupId>net.java.dev.jna</groupId><artifactId>jna</artifactId></dependency>
    <dependency><groupId>org.htmlunit</groupId><artifactId>htmlunit</artifactId></dependency>
  </dependencies>
</project>
