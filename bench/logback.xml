<?xml version="1.0" encoding="UTF-8"?>
<!-- The standard output of CassandraClient.java is for its answers. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%date %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <root level="ERROR">
    <appender-ref ref="console"/>
  </root>
</configuration>
