<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.asobi</groupId>
  <artifactId>asobi-spring-boot-parent</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Asobi Spring Boot</name>
  <description>A Spring Boot starter for the Asobi game backend.</description>

  <!-- Maven Central also asks for url, scm and developers. Whoever publishes adds them here: see docs/publishing.md. -->
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <modules>
    <module>asobi-spring-boot-test</module>
    <module>asobi-spring-boot-autoconfigure</module>
    <module>asobi-spring-boot-starter</module>
    <module>sample-bot-service</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.parameters>true</maven.compiler.parameters>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.reporting.outputEncoding>UTF-8</project.reporting.outputEncoding>
    <!--
      The libraries are built on the oldest Spring Boot that they support. Its versions end up in the published POMs, and
      Gradle takes the highest version that anyone asks for, so anything newer would lift an application's libraries.
    -->
    <spring-boot.version>4.0.0</spring-boot.version>
    <!-- For the sample, the benchmarks and the profile latest-boot. -->
    <latest-spring-boot.version>4.2.0</latest-spring-boot.version>
    <!-- As in that Spring Boot's BOM, which gives no versions to plugins. -->
    <jackson-module-kotlin.version>3.0.2</jackson-module-kotlin.version>
    <archunit.version>1.5.1</archunit.version>
    <hdrhistogram.version>2.2.2</hdrhistogram.version>
    <jqwik.version>1.9.3</jqwik.version>
    <!-- The last releases of Checkstyle and Error Prone that run on Java 17. -->
    <checkstyle.version>12.3.1</checkstyle.version>
    <error-prone.version>2.42.0</error-prone.version>
    <nullaway.version>0.14.4</nullaway.version>
    <palantir-java-format.version>2.103.0</palantir-java-format.version>
    <!--
      A test JVM spends most of its life warming up. It is over before the optimising compiler pays for itself, and should
      not stop to grow its heap. Huge pages exist only on Linux. The profile latest-boot turns the verifier back on.
    -->
    <argLine>-XX:+IgnoreUnrecognizedVMOptions -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms768m -Xmn512m -XX:MetaspaceSize=256m -XX:ReservedCodeCacheSize=128m -XX:+UseTransparentHugePages ${verifier}</argLine>
    <verifier>-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote</verifier>
    <!-- Each JVM warms up anew, so more of them than cores pay only where many tests wait on real sockets. -->
    <forkCount>2</forkCount>
    <!-- The profile slow adds the tests with this tag, and all but the first seed of each seeded run. -->
    <excludedGroups>slow</excludedGroups>
    <all-seeds>false</all-seeds>
    <!-- The profile release builds the Javadoc. -->
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <!-- Only the sample has something to run. -->
    <spring-boot.run.skip>true</spring-boot.run.skip>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>${spring-boot.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>dev.asobi</groupId>
        <artifactId>asobi-spring-boot-autoconfigure</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.asobi</groupId>
        <artifactId>asobi-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.asobi</groupId>
        <artifactId>asobi-spring-boot-test</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.hdrhistogram</groupId>
        <artifactId>HdrHistogram</artifactId>
        <version>${hdrhistogram.version}</version>
      </dependency>
      <dependency>
        <groupId>com.tngtech.archunit</groupId>
        <artifactId>archunit</artifactId>
        <version>${archunit.version}</version>
      </dependency>
      <dependency>
        <groupId>net.jqwik</groupId>
        <artifactId>jqwik</artifactId>
        <version>${jqwik.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
          <configuration>
            <archive>
              <manifest>
                <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
              </manifest>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <!-- The default is the order of the file system, which differs from machine to machine. -->
            <runOrder>alphabetical</runOrder>
            <!-- Each class's log goes to target/surefire-reports, so that failures stand out on the console. -->
            <redirectTestOutputToFile>true</redirectTestOutputToFile>
            <!-- These name a server for the contract suite alone. Spring would read them in every other test too. -->
            <excludedEnvironmentVariables>ASOBI_URL,ASOBI_OPS_SECRET</excludedEnvironmentVariables>
            <environmentVariables>
              <CONTRACT_URL>${env.ASOBI_URL}</CONTRACT_URL>
              <CONTRACT_OPS_SECRET>${env.ASOBI_OPS_SECRET}</CONTRACT_OPS_SECRET>
            </environmentVariables>
            <systemPropertyVariables>
              <all-seeds>${all-seeds}</all-seeds>
              <!-- It loads classes on a spare core, and there is none. -->
              <spring.backgroundpreinitializer.ignore>true</spring.backgroundpreinitializer.ignore>
            </systemPropertyVariables>
          </configuration>
        </plugin>
        <plugin>
          <groupId>org.springframework.boot</groupId>
          <artifactId>spring-boot-maven-plugin</artifactId>
          <version>${latest-spring-boot.version}</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <includes>
                <include>src/*/java/**/*.java</include>
                <include>checks/**/src/**/*.java</include>
              </includes>
              <palantirJavaFormat>
                <version>${palantir-java-format.version}</version>
              </palantirJavaFormat>
            </java>
          </configuration>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>flatten-maven-plugin</artifactId>
          <version>1.8.0</version>
          <configuration>
            <flattenMode>ossrh</flattenMode>
            <outputDirectory>${project.build.directory}</outputDirectory>
          </configuration>
          <executions>
            <execution>
              <phase>package</phase>
              <goals>
                <goal>flatten</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-source-plugin</artifactId>
          <version>3.4.0</version>
          <executions>
            <execution>
              <goals>
                <goal>jar-no-fork</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <version>3.12.0</version>
          <configuration>
            <excludePackageNames>*.internal:*.internal.*</excludePackageNames>
            <doclint>all,-missing</doclint>
            <quiet>true</quiet>
            <use>false</use>
            <notimestamp>true</notimestamp>
            <bottom>Apache License 2.0</bottom>
            <additionalJOptions>
              <option>-J-XX:TieredStopAtLevel=1</option>
            </additionalJOptions>
          </configuration>
          <executions>
            <execution>
              <goals>
                <goal>jar</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>benchmarks</id>
      <modules>
        <module>benchmarks</module>
      </modules>
    </profile>
    <profile>
      <!-- Adds the tests that are tagged "slow", and the Kotlin tests. -->
      <id>slow</id>
      <properties>
        <excludedGroups/>
        <all-seeds>true</all-seeds>
      </properties>
    </profile>
    <profile>
      <id>release</id>
      <properties>
        <maven.javadoc.skip>false</maven.javadoc.skip>
      </properties>
    </profile>
    <profile>
      <!-- For testing only. Never publish with it. -->
      <id>latest-boot</id>
      <properties>
        <spring-boot.version>${latest-spring-boot.version}</spring-boot.version>
        <jackson-module-kotlin.version>3.1.8</jackson-module-kotlin.version>
        <verifier/>
      </properties>
    </profile>
    <profile>
      <!-- The null and type checks of the main code. On unless -Dquick is given. -->
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-Xlint:cast,deprecation,divzero,fallthrough,finally,overrides,rawtypes,static,unchecked,varargs</arg>
                    <arg>-Werror</arg>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-Xplugin:ErrorProne -XepDisableAllWarnings -XepExcludedPaths:.*/target/generated-sources/.* -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.asobi -XepOpt:NullAway:CustomContractAnnotations=org.springframework.lang.Contract</arg>
                  </compilerArgs>
                  <annotationProcessorPaths combine.children="append">
                    <path>
                      <groupId>com.google.errorprone</groupId>
                      <artifactId>error_prone_core</artifactId>
                      <version>${error-prone.version}</version>
                    </path>
                    <path>
                      <groupId>com.uber.nullaway</groupId>
                      <artifactId>nullaway</artifactId>
                      <version>${nullaway.version}</version>
                    </path>
                  </annotationProcessorPaths>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- The format and the style of all code. -->
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>process-test-classes</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-checkstyle-plugin</artifactId>
            <version>3.6.0</version>
            <dependencies>
              <dependency>
                <groupId>com.puppycrawl.tools</groupId>
                <artifactId>checkstyle</artifactId>
                <version>${checkstyle.version}</version>
              </dependency>
            </dependencies>
            <configuration>
              <configLocation>${maven.multiModuleProjectDirectory}/checks/checkstyle.xml</configLocation>
              <sourceDirectories>
                <directory>${project.build.sourceDirectory}</directory>
                <directory>${project.basedir}/checks</directory>
              </sourceDirectories>
              <testSourceDirectories>${project.build.testSourceDirectory}</testSourceDirectories>
              <includeTestSourceDirectory>true</includeTestSourceDirectory>
              <consoleOutput>true</consoleOutput>
            </configuration>
            <executions>
              <execution>
                <phase>process-test-classes</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- The long form of the fault run. -->
      <id>fault-run</id>
      <properties>
        <test>FaultRunTests</test>
        <excludedGroups/>
        <surefire.failIfNoSpecifiedTests>false</surefire.failIfNoSpecifiedTests>
        <faults.bots>200</faults.bots>
        <faults.seconds>600</faults.seconds>
        <argLine>-Dfaults.bots=${faults.bots} -Dfaults.seconds=${faults.seconds}</argLine>
      </properties>
    </profile>
  </profiles>
</project>
