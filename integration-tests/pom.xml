<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.gallop</groupId>
    <artifactId>gallop-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>gallop-integration-tests</artifactId>
  <description>Tests on real Spark, with stock Spark as the oracle.</description>

  <properties>
    <!-- Tests that need large downloads or servers. A profile, or -Dgroups with -DexcludedGroups=, runs each. -->
    <excludedGroups>lakehouse,s3,distribution,soak,jars</excludedGroups>
    <!-- The queries are many and tiny, so the optimizing compiler only takes a core away. -->
    <test.jvm.flags>-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m</test.jvm.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.gallop</groupId>
      <artifactId>gallop-spark</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala.binary.version}</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-hive_${scala.binary.version}</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <version>4.53.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>spark-golden-files</id>
            <phase>process-test-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.spark</groupId>
                  <artifactId>spark-sql_2.13</artifactId>
                  <version>4.3.0</version>
                  <classifier>tests</classifier>
                </artifactItem>
              </artifactItems>
              <includes>sql-tests/results/join-asof-*</includes>
              <outputDirectory>${project.build.directory}/spark-golden</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <forkCount>2</forkCount>
          <argLine>-Xmx3g ${test.jvm.flags} ${spark.jvm.flags}</argLine>
          <systemPropertyVariables>
            <gallop.root>${maven.multiModuleProjectDirectory}</gallop.root>
            <gallop.sparkGolden>${project.build.directory}/spark-golden</gallop.sparkGolden>
            <derby.stream.error.file>${project.build.directory}/derby.log</derby.stream.error.file>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Delta, Iceberg and S3A, which .ci/lakehouse runs. Tests reach them only through SQL. -->
    <profile>
      <id>lakehouse</id>
      <properties>
        <groups>lakehouse,s3</groups>
        <excludedGroups/>
        <!-- Delta 4.1.0 calls internals that later patches of Spark changed. Gallop is built as ever. -->
        <spark.version>4.1.0</spark.version>
      </properties>
      <dependencies>
        <dependency>
          <groupId>io.delta</groupId>
          <artifactId>delta-spark_4.1_2.13</artifactId>
          <version>4.1.0</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.apache.iceberg</groupId>
          <artifactId>iceberg-spark-runtime-4.1_2.13</artifactId>
          <version>1.12.0</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.apache.hadoop</groupId>
          <artifactId>hadoop-aws</artifactId>
          <version>${hadoop.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
