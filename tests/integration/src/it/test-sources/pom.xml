<!-- A kernel in the test sources that calls code of the main ones. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>example</groupId>
    <artifactId>with-kiln</artifactId>
    <version>1</version>
    <relativePath>../with-kiln</relativePath>
  </parent>
  <artifactId>test-sources</artifactId>
</project>
