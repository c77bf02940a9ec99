package dev.asobi.spring.autoconfigure.internal.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.actuate.endpoint.SanitizableData;

class SecretSanitizerTests {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sun.java.command        | app.jar --asobi.url=http://a --asobi.auth.password=two words | true
            sun.java.command        | app.jar --asobi.fleets[wolves].secret=s                      | true
            JAVA_TOOL_OPTIONS       | -Xmx1g -Dasobi.ops.secret=s                                  | true
            MAVEN_CMD_LINE_ARGS     | -Dspring-boot.run.arguments=--asobi.ops.secret=s             | true
            SUDO_COMMAND            | env ASOBI_OPS_SECRET=s java -jar app.jar                     | true
            SPRING_APPLICATION_JSON | {"asobi":{"ops":{"secret":"s"}}}                             | true
            sun.java.command        | app.jar --spring.application.json={"asobi.ops.secret":"s"}   | true
            SPRING_APPLICATION_JSON | {"server.port":1}                                            | false
            sun.java.command        | asobi.jar --asobi.url=http://a --asobi.token-lifetime=1h     | false
            """)
    void aValueThatHoldsASecretIsHiddenWhole(String key, String value, boolean hidden) {
        assertThat(new SecretSanitizer()
                        .apply(new SanitizableData(null, key, value))
                        .getValue())
                .isEqualTo(hidden ? SanitizableData.SANITIZED_VALUE : value);
    }
}
