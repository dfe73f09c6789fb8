<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.redismq</groupId>
    <artifactId>redis-mq-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>redis-mq-samples</artifactId>
  <packaging>pom</packaging>
  <description>Runnable examples.</description>

  <properties>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
    <maven.install.skip>true</maven.install.skip>
    <!-- A sample names its main class, and gives the execution below a phase in its own profile. -->
    <sample.phase>none</sample.phase>
    <sample.jvm-options/>
    <args/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.redismq</groupId>
      <artifactId>redis-mq-spring-boot-starter</artifactId>
    </dependency>
    <dependency>
      <groupId>io.redismq</groupId>
      <artifactId>redis-mq-test</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>run-sample</id>
            <phase>${sample.phase}</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <commandlineArgs>${sample.jvm-options} -classpath %classpath ${sample.main-class} ${args}</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <!-- Running one sample neither builds the others nor downloads their dependencies. -->
  <profiles>
    <profile>
      <id>all-samples</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <modules>
        <module>demo</module>
        <module>benchmark</module>
        <module>endpoint-tests</module>
        <module>iot</module>
        <module>testing</module>
        <module>shop</module>
      </modules>
    </profile>
    <profile>
      <id>demo</id>
      <modules>
        <module>demo</module>
      </modules>
    </profile>
    <profile>
      <id>benchmark</id>
      <modules>
        <module>benchmark</module>
      </modules>
    </profile>
    <profile>
      <id>iot</id>
      <modules>
        <module>iot</module>
      </modules>
    </profile>
    <profile>
      <id>shop</id>
      <modules>
        <module>shop</module>
      </modules>
    </profile>
  </profiles>
</project>
