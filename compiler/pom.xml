<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.kiln</groupId>
    <artifactId>kiln-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>kiln-compiler</artifactId>
  <name>Kiln compiler</name>
  <description>The IR and its passes, which the processor and the runtime share. Not API.</description>

  <properties>
    <japicmp.skip>true</japicmp.skip>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Every program carries this jar, and users never debug it. Traces keep their lines. -->
          <debuglevel>source,lines</debuglevel>
          <compilerArgs combine.children="append">
            <!-- The compiler runs cold, and linking each concatenation costs a millisecond. -->
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
