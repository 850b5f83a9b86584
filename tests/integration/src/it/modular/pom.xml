<!-- The client's sources, which the tests copy here, as a named module with a kernel among its tests. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>example</groupId>
    <artifactId>with-kiln</artifactId>
    <version>1</version>
    <relativePath>../with-kiln</relativePath>
  </parent>
  <artifactId>modular</artifactId>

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
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.5</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <!-- With any processor, javac warns that none claims JUnit's annotations. -->
                <arg>-Xlint:-processing</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
