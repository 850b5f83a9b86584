<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.kiln</groupId>
    <artifactId>kiln-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>kiln-runtime</artifactId>
  <name>Kiln runtime</name>
  <description>Annotations, devices, memory and launches</description>

  <properties>
    <generated.sources>${project.build.directory}/generated-sources/java</generated.sources>
    <!--
      The runtime carries a copy of the processor's MissingProcessor, with this first line. It is outside
      dev.kiln so that shading leaves it alone: javac stops at a plugin that is not where its jar says.
    -->
    <dev.kiln.processor.front>package kiln.javac;</dev.kiln.processor.front>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.kiln</groupId>
      <artifactId>kiln-compiler</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jocl</groupId>
      <artifactId>jocl</artifactId>
    </dependency>
    <!-- Only dev.kiln.aparapi and the launchers of Aparapi's classes load it. -->
    <dependency>
      <groupId>com.aparapi</groupId>
      <artifactId>aparapi</artifactId>
      <optional>true</optional>
    </dependency>
    <!-- Only so that the reactor builds the processor first. -->
    <dependency>
      <groupId>dev.kiln</groupId>
      <artifactId>kiln-processor</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>src/javac</directory>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <executions>
          <execution>
            <id>copy-javac-plugin</id>
            <phase>process-sources</phase>
            <goals>
              <goal>copy-resources</goal>
            </goals>
            <configuration>
              <outputDirectory>${generated.sources}/kiln/javac</outputDirectory>
              <useDefaultDelimiters>false</useDefaultDelimiters>
              <delimiters>
                <delimiter>package *;</delimiter>
              </delimiters>
              <resources>
                <resource>
                  <directory>../processor/src/main/java/dev/kiln/processor/front</directory>
                  <includes>
                    <include>MissingProcessor.java</include>
                  </includes>
                  <filtering>true</filtering>
                </resource>
              </resources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <id>generate-vectors</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>${project.basedir}/src/build/GenerateVectors.java</argument>
                <argument>${project.basedir}/src/build/Vector.template</argument>
                <argument>${generated.sources}</argument>
              </arguments>
              <sourceRoot>${generated.sources}</sourceRoot>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Every program carries this jar. Traces keep their lines, and its sources have the names. -->
          <debuglevel>source,lines</debuglevel>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>dev.kiln</groupId>
              <artifactId>kiln-processor</artifactId>
              <version>${project.version}</version>
            </path>
          </annotationProcessorPaths>
          <compilerArgs combine.children="append">
            <!-- Linking each concatenation would cost a first launch a millisecond. -->
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>dev.kiln.runtime.device.DeviceReport</mainClass>
            </manifest>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
