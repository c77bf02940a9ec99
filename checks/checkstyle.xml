<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is Spotless's job. These are the rules that a formatter cannot apply. -->
<module name="Checker">
  <module name="FileLength">
    <property name="max" value="600"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="RedundantImport"/>
    <module name="UnusedImports"/>
    <module name="IllegalImport">
      <property name="illegalPkgs" value="sun,javax.annotation,org.jetbrains.annotations,org.testcontainers.shaded"/>
      <property name="illegalClasses" value="org.springframework.lang.Nullable,org.junit.jupiter.api.Assertions"/>
    </module>
    <module name="NeedBraces"/>
    <module name="EmptyStatement"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="ModifierOrder"/>
    <module name="OneStatementPerLine"/>
    <module name="OneTopLevelClass"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="StringLiteralEquality"/>
    <module name="UnusedLocalVariable"/>
    <module name="UpperEll"/>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ParameterName"/>
    <module name="MethodLength">
      <property name="max" value="80"/>
    </module>
    <module name="MissingJavadocType">
      <property name="id" value="publicJavadoc"/>
    </module>
    <module name="SuppressionXpathSingleFilter">
      <property name="id" value="publicJavadoc"/>
      <property name="files" value="[\\/]src[\\/]test[\\/]"/>
    </module>
    <module name="RegexpSinglelineJava">
      <property name="format" value="Thread\.sleep|TimeUnit\.[A-Z]+\.sleep"/>
      <property name="ignoreComments" value="true"/>
      <property name="id" value="noSleep"/>
      <property name="message" value="Wait on a condition, not on a sleep."/>
    </module>
    <module name="SuppressionXpathSingleFilter">
      <property name="id" value="noSleep"/>
      <property name="files" value="[\\/]benchmarks[\\/]src[\\/]main[\\/]"/>
    </module>
  </module>
</module>
