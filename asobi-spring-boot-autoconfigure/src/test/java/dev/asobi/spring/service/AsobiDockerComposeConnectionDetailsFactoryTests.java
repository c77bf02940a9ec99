package dev.asobi.spring.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.BDDMockito.given;
import static org.mockito.Mockito.RETURNS_DEEP_STUBS;
import static org.mockito.Mockito.mock;

import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.autoconfigure.service.connection.ConnectionDetailsFactories;
import org.springframework.boot.docker.compose.core.ImageReference;
import org.springframework.boot.docker.compose.core.RunningService;
import org.springframework.boot.docker.compose.service.connection.DockerComposeConnectionSource;
import org.springframework.mock.env.MockEnvironment;

class AsobiDockerComposeConnectionDetailsFactoryTests {

    @ParameterizedTest
    @ValueSource(strings = {"ghcr.io/widgrensit/asobi:0.97.0", "ghcr.io/widgrensit/asobi_lua:latest"})
    void bothImagesAreRecognised(String image) {
        AsobiConnectionDetails details = details(image, Map.of(), Map.of());
        assertThat(details.getUrl()).isEqualTo("http://docker-host:18084");
        assertThat(details.getOpsSecret()).isNull();
    }

    @Test
    void aLabelMarksAnotherImageWhoseEnvironmentIsRead() {
        AsobiConnectionDetails details = details(
                "example/game",
                Map.of("org.springframework.boot.service-connection", "asobi"),
                Map.of("ASOBI_PORT", "9000", "ASOBI_OPS_SECRET", "sesame"));
        assertThat(details.getUrl()).isEqualTo("http://docker-host:19000");
        assertThat(details.getOpsSecret()).isEqualTo("sesame");
    }

    @Test
    void otherServicesAreLeftAlone() {
        assertThat(details("postgres:16", Map.of(), Map.of())).isNull();
        assertThat(details("ghcr.io/widgrensit/asobi", Map.of(), Map.of("ASOBI_ROLE", "dgram_gw")))
                .isNull();
    }

    private static AsobiConnectionDetails details(String image, Map<String, String> labels, Map<String, String> env) {
        RunningService service = mock(RunningService.class, RETURNS_DEEP_STUBS);
        given(service.image()).willReturn(ImageReference.of(image));
        given(service.labels()).willReturn(labels);
        given(service.env()).willReturn(env);
        given(service.host()).willReturn("docker-host");
        given(service.ports().get(8084)).willReturn(18084);
        given(service.ports().get(9000)).willReturn(19000);
        Object source = BeanUtils.instantiateClass(
                DockerComposeConnectionSource.class.getDeclaredConstructors()[0], service, new MockEnvironment());
        return (AsobiConnectionDetails) new ConnectionDetailsFactories(null)
                .getConnectionDetails(source, false)
                .get(AsobiConnectionDetails.class);
    }
}
