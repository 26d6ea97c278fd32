<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.gallop</groupId>
    <artifactId>gallop-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>gallop-benchmarks</artifactId>
  <description>The launcher's commands: the demo, SQL, and workloads beside the peers.</description>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <comet.version>1.2.0</comet.version>
    <jmh.version>1.37</jmh.version>
  </properties>

  <!-- Comet and DuckDB are not dependencies: the benchmark fetches each when it first needs it. -->
  <dependencies>
    <dependency>
      <groupId>dev.gallop</groupId>
      <artifactId>gallop-spark</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala.binary.version}</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>io.trino.tpch</groupId>
      <artifactId>tpch</artifactId>
      <version>1.4</version>
      <exclusions>
        <!-- It would displace Spark's newer one. -->
        <exclusion>
          <groupId>com.google.guava</groupId>
          <artifactId>guava</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>src/main/filtered</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>launcher-class-path</id>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <!-- bin/gallop adds the jar that users get, and nothing else of Gallop's. -->
              <excludeGroupIds>dev.gallop</excludeGroupIds>
              <outputFile>${project.build.directory}/spark-${spark.line}/classpath.txt</outputFile>
              <!-- Its age tells bin/gallop whether to build. -->
              <regenerateFile>true</regenerateFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
