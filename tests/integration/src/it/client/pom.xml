<!-- Uses libraries of kernels from their jars, on the class path. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>example</groupId>
    <artifactId>with-kiln</artifactId>
    <version>1</version>
    <relativePath>../with-kiln</relativePath>
  </parent>
  <artifactId>client</artifactId>

  <dependencies>
    <dependency>
      <groupId>example</groupId>
      <artifactId>library</artifactId>
      <version>1</version>
    </dependency>
    <dependency>
      <groupId>dev.kiln</groupId>
      <artifactId>kiln-kernels</artifactId>
      <version>${kiln.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math3</artifactId>
      <version>3.6.1</version>
    </dependency>
  </dependencies>
</project>
