<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>droidsweep</groupId>
    <artifactId>parent</artifactId>
    <version>0</version>
  </parent>
  <artifactId>rewriter</artifactId>
  <description>Inserts calls of the gate into an app's dex files and signs the copy, for a device over adb.</description>

  <dependencies>
    <dependency><groupId>com.android.tools.build</groupId><artifactId>apksig</artifactId></dependency>
    <dependency><groupId>com.android.tools.smali</groupId><artifactId>smali-dexlib2</artifactId></dependency>
    <dependency><groupId>com.google.code.findbugs</groupId><artifactId>jsr305</artifactId></dependency>
    <dependency><groupId>com.google.guava</groupId><artifactId>guava</artifactId></dependency>
  </dependencies>
</project>
