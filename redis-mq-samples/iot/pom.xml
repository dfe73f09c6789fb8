<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.redismq</groupId>
    <artifactId>redis-mq-samples</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>redis-mq-iot</artifactId>
  <description>Ordered batches of device readings, fed by raw pushes.</description>

  <properties>
    <sample.main-class>io.redismq.samples.iot.IotPlatform</sample.main-class>
  </properties>

  <profiles>
    <profile>
      <id>iot</id>
      <properties>
        <sample.phase>process-classes</sample.phase>
      </properties>
    </profile>
  </profiles>
</project>
