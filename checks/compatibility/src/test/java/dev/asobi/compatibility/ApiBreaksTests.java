package dev.asobi.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows that the comparison fails where it must. Each row is a released type and today's, nested in a public interface. */
class ApiBreaksTests {

    private static final String OURS = "/** Implemented by the\n * library only. */";

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            class A {}                           | class A { public void m() {} }
            class A { void m() {} }              | class A {}
            class A { A(int x) {} }              | class A { A(long x) {} }
            interface A {}                       | interface A { default void m() {} }
            OURS interface A {}                  | interface A { void m(); }
            OURS interface A {}                  | interface B { void m(); } interface A extends B {}
            record A(int x) {}                   | record A(String s, int x, int y) {}
            record A(int x) {} void take(A a);   | record A(int x, int y) { public A(int x) { this(x, 0); } } void take(A a);
            OURS interface A {}                  | interface A { <T> Comparable<T> m(Comparable<T> c); }
            @interface A {}                      | @interface A { int n() default 1; }
            enum A { X }                         | enum A { X, Y }
            """)
    void allows(String released, String today) throws Exception {
        assertThat(breaks(released, today)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            class A {}                           | class B {}                                | CLASS_REMOVED
            class A {}                           | final class A {}                          | CLASS_NOW_NOT_EXTENDABLE
            class A extends Error {}             | class A {}                                | SUPERCLASS_REMOVED
            class A implements Cloneable {}      | class A {}                                | INTERFACE_REMOVED
            class A { public void m() {} }       | class A {}                                | METHOD_REMOVED
            class A { public void m() {} }       | class A { void m() {} }                   | METHOD_LESS_ACCESSIBLE
            class A { protected void m() {} }    | class A {}                                | METHOD_REMOVED
            class A { public A(int x) {} }       | class A { public A(long x) {} }           | CONSTRUCTOR_REMOVED
            class A { protected A(int x) {} }    | class A { A(int x) {} }                   | CONSTRUCTOR_LESS_ACCESSIBLE
            enum A { X, Y }                      | enum A { X }                              | FIELD_REMOVED
            Comparable<String> m();              | Comparable<Long> m();                     | GENERICS_CHANGED
            void m(Comparable<String> c);        | void m(Comparable<Long> c);               | GENERICS_CHANGED
            void m();                            | void m() throws Exception;                | NOW_THROWS_CHECKED
            interface A {}                       | interface A { void m(); }                 | METHOD_ADDED_TO_INTERFACE
            interface A {}                       | OURS interface A { void m(); }            | METHOD_ADDED_TO_INTERFACE
            interface A {}                       | interface B { void m(); } interface A extends B {} | METHOD_ABSTRACT_ADDED
            interface A {}                       | interface A extends Runnable {}           | METHOD_ABSTRACT_ADDED
            OURS interface B {} interface A {}   | interface B {} interface A { void m(); }  | METHOD_ADDED_TO_INTERFACE
            OURS interface A { void m(); }       | OURS interface A {}                       | METHOD_REMOVED
            OURS interface A { int m(); }        | OURS interface A { long m(); }            | METHOD_RETURN_TYPE_CHANGED
            record A(int x, int y) {}            | record A(int x) {}                        | METHOD_REMOVED
            record A(int x, int y) {}            | record A(int y, int x) {}                 | REORDERED
            record A(int x) {}                   | record A(long x, int y) {}                | METHOD_RETURN_TYPE_CHANGED
            record A(int x) {} void take(A a);   | record A(int x, int y) {} void take(A a); | CONSTRUCTOR_REMOVED
            record A() implements Cloneable {} void take(Cloneable a); | record A(int x) implements Cloneable {} void take(Cloneable a); | CONSTRUCTOR_REMOVED
            record A(int x) { public A() { this(0); } }    | record A(int x, int y) {}       | CONSTRUCTOR_REMOVED
            @interface A {}                      | @interface A { int n(); }                 | ATTRIBUTE_NOW_REQUIRED
            @interface A { int n() default 1; }  | @interface A { int n(); }                 | ATTRIBUTE_NOW_REQUIRED
            @interface A { int n() default 1; }  | @interface A {}                           | METHOD_REMOVED
            """)
    void refuses(String released, String today, String change) throws Exception {
        assertThat(breaks(released, today)).anyMatch((found) -> found.contains(change));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            `Api`            | class A {}                                 | class B {}                             | false
            A in prose       | class A {}                                 | class B {}                             | false
            `A`              | class A {}                                 | class B {}                             | true
            ```java A a; ``` | class A {}                                 | class B {}                             | true
            `A`              | class A { public void m() {} }             | class A {}                             | false
            `m()`            | class A { public void m() {} }             | class A {}                             | false
            `A.m()`          | class A { public void m() {} }             | class A {}                             | true
            `Api.a().m()`    | A a(); class A { public void m() {} }      | A a(); class A {}                      | true
            `Api.a()` `m`    | Iterable<A> a(); enum A { M }              | Iterable<A> a(); enum A {}             | true
            `Api.a()`        | A a(); class A { public A(int x) {} }      | A a(); class A { A(int x) {} }         | false
            `B.m()`          | class A { public void m() {} } class B extends A {} | class A {} class B extends A {} | true
            `Api.on(() -> )` | void on(A a); interface A { void m(); }    | void on(A a); interface A { int m(); } | true
            `A`              | OURS interface A { void m(); }             | OURS interface A {}                    | false
            `@A(1)`          | @interface A { int value(); }              | @interface A {}                        | true
            `@A`             | @interface A { int n() default 1; }        | @interface A {}                        | false
            `@A`             | @interface A { int n() default 1; }        | @interface A { int n(); }              | true
            `A`              | enum A { X, Y }                            | enum A { X }                           | false
            `A` `x-y`        | enum A { X, X_Y }                          | enum A { X }                           | true
            """)
    void holdsOnlyWhatTheManualShows(String manual, String released, String today, boolean held) throws Exception {
        assertThat(!breaks(released, today, manual).isEmpty()).isEqualTo(held);
    }

    /** With a manual that shows everything. */
    private List<String> breaks(String released, String today) throws Exception {
        return breaks(released, today, "`Api Hidden " + released + "`");
    }

    private List<String> breaks(String released, String today, String manual) throws Exception {
        return ApiBreaks.between(
                library("released", released, "public class Hidden {}"),
                library("today", today, "class Hidden {}"),
                manual);
    }

    /** The internal class breaks in every row, and must never count. */
    private Library library(String name, String members, String internalClass) throws Exception {
        Path root = this.directory.resolve(name);
        Files.createDirectories(root.resolve("api"));
        Path api = Files.writeString(
                root.resolve("api/Api.java"),
                "package api; public interface Api { " + members.replace("OURS", OURS) + " }");
        Path hidden = Files.writeString(root.resolve("Hidden.java"), "package api.internal; " + internalClass);
        Path jar = this.directory.resolve(name + ".jar");
        run("javac", "-proc:none", "-d", root.toString(), api.toString(), hidden.toString());
        run("jar", "-cf", jar.toString(), "-C", root.toString(), "api");
        return new Library(jar, root, List.of(jar.toString()));
    }

    private static void run(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .as("the exit status of " + tool)
                .isZero();
    }
}
