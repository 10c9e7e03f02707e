<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>droidsweep</groupId>
    <artifactId>parent</artifactId>
    <version>0</version>
  </parent>
  <artifactId>gate</artifactId>
  <description>Goes into that copy of an app, and holds its background work.</description>
</project>
