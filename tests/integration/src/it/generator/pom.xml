<!-- A processor that writes a kernel's parameter type, its helper and another kernel. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>example</groupId>
    <artifactId>with-kiln</artifactId>
    <version>1</version>
    <relativePath>../with-kiln</relativePath>
  </parent>
  <artifactId>generator</artifactId>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <proc>none</proc>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
