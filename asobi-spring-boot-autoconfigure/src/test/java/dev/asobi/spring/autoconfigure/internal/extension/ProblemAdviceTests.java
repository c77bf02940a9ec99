package dev.asobi.spring.autoconfigure.internal.extension;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiProblemDetailsAutoConfiguration;
import dev.asobi.spring.http.HttpFixture;
import dev.asobi.spring.protocol.AsobiException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.http.ProblemDetail;

class ProblemAdviceTests {

    @AutoClose
    private final HttpFixture fixture = new HttpFixture();

    @ParameterizedTest
    @CsvSource(textBlock = """
            player, 404, player.not_found,         404, player.not_found
            player, 403, forbidden,                403, forbidden
            player, 422, validation_failed,        422, validation_failed
            player, 401, unauthenticated,          502,
            player, 500, internal,                 502,
            player, 403, Blocked by policy,        502,
            ops,    403, forbidden,                502,
            ops,    404, ops.not_found,            404, ops.not_found
            signIn, 422, validation_failed,        502,
            signIn, 401, auth.invalid_credentials, 502,
            signIn, 429, rate_limited,             503,
            """)
    void onlyWhatIsAboutTheRequestIsPassedOn(
            String call, int status, String code, int answered, @Nullable String shown) {
        this.fixture
                .next()
                .status(status)
                .json(Map.of("error", code.contains(" ") ? code : Map.of("code", code, "message", "warden")))
                .always();
        AsobiException failure = assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> {
                    switch (call) {
                        case "player" -> this.fixture.api().players().get("ada");
                        case "ops" -> this.fixture.ops().stats();
                        default ->
                            this.fixture
                                    .http
                                    .anonymous()
                                    .post()
                                    .uri("/api/v1/auth/register")
                                    .retrieve()
                                    .toBodilessEntity();
                    }
                })
                .actual();
        ProblemDetail problem =
                Objects.requireNonNull(new ProblemAdvice().answer(failure).getBody());
        assertThat(problem.getStatus()).isEqualTo(answered);
        assertThat(problem.getProperties()).isEqualTo((shown != null) ? Map.of("code", shown) : null);
        assertThat(problem.toString()).doesNotContain("warden", "asobi", "127.0.0.1");
    }

    @Test
    void itIsOffUnlessAskedFor() {
        ApplicationContextRunner runner = new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        AsobiAutoConfiguration.class, AsobiProblemDetailsAutoConfiguration.class));
        runner.run((context) -> assertThat(context).doesNotHaveBean(ProblemAdvice.class));
        runner.withPropertyValues("asobi.problem-details.enabled=true")
                .run((context) -> assertThat(context).hasSingleBean(ProblemAdvice.class));
    }
}
