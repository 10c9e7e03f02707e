<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>droidsweep</groupId>
    <artifactId>parent</artifactId>
    <version>0</version>
  </parent>
  <artifactId>translator</artifactId>
  <description>Translates an app's dex files to JVM classes.</description>

  <dependencies>
    <dependency><groupId>com.android.tools.smali</groupId><artifactId>smali-dexlib2</artifactId></dependency>
    <dependency><groupId>com.google.code.findbugs</groupId><artifactId>jsr305</artifactId></dependency>
    <dependency><groupId>com.google.guava</groupId><artifactId>guava</artifactId></dependency>
    <dependency><groupId>org.ow2.asm</groupId><artifactId>asm</artifactId></dependency>
    <dependency><groupId>org.ow2.asm</groupId><artifactId>asm-tree</artifactId></dependency>
  </dependencies>
</project>
