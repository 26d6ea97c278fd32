<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.gallop</groupId>
    <artifactId>gallop-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>gallop-core</artifactId>
  <description>Vectors, keys, sorting, merging and join kernels, with no Spark, Parquet or Scala.</description>

</project>
