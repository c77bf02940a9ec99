package dev.asobi.spring.autoconfigure.internal.diagnostics;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.mock.env.MockEnvironment;

class BootVersionCheckTests {

    @Test
    void bootThreeIsToldWhatIsNeeded() {
        assertThatThrownBy(() -> BootVersionCheck.verify("3.5.16", new MockEnvironment()))
                .hasMessageContaining("needs Spring Boot 4.0 or later, and this application runs on 3.5.16");
    }

    @ParameterizedTest
    @CsvSource({"4.0.0, true", "10.1.0, true", ", true", "3.5.16, false"})
    void othersPass(String version, String enabled) {
        assertThatNoException()
                .isThrownBy(() ->
                        BootVersionCheck.verify(version, new MockEnvironment().withProperty("asobi.enabled", enabled)));
    }
}
