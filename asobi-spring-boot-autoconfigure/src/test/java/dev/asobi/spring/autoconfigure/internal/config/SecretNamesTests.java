package dev.asobi.spring.autoconfigure.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretNamesTests {

    @ParameterizedTest
    @CsvSource(textBlock = """
            asobi.headers.X-Api-Key,            true
            asobi.headers[X-Api-Key],           true
            ASOBI_HEADERS_X_API_KEY,            true
            asobi.servers.eu.headers.X-Api-Key, true
            asobi.servers.eu.ops.secret,        true
            asobi.proxy.password,               true
            asobi.client-gate-token,            true
            asobi.proxy.host,                   false
            asobi.servers.eu.url,               false
            """)
    void actuatorHidesWhatOpensAGatewayOrAProxy(String name, boolean secret) {
        assertThat(PropertyValues.isSecret(name)).isEqualTo(secret);
    }
}
