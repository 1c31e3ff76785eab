<?xml version="1.0" encoding="UTF-8"?>
<!-- Names the Cassandra that the CQL tests compare with. Maven only fetches its jars. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>wide_fdw</groupId>
  <artifactId>cassandra-node</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <!-- The parent pins the versions that Cassandra is released with. -->
  <parent>
    <groupId>org.apache.cassandra</groupId>
    <artifactId>cassandra-parent</artifactId>
    <version>5.0.9</version>
    <relativePath/>
  </parent>

  <dependencies>
    <dependency>
      <groupId>org.apache.cassandra</groupId>
      <artifactId>cassandra-all</artifactId>
      <version>5.0.9</version>
    </dependency>
  </dependencies>
</project>
