package dev.asobi.spring.autoconfigure;

import dev.asobi.spring.autoconfigure.internal.extension.ProblemAdvice;
import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.protocol.AsobiException;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ProblemDetail;

/** Auto-configuration that answers a controller's {@link AsobiException} with a {@link ProblemDetail}, when asked to. */
@AutoConfiguration(after = AsobiAutoConfiguration.class)
@ConditionalOnBean(AsobiHttp.class)
@ConditionalOnBooleanProperty("asobi.problem-details.enabled")
public final class AsobiProblemDetailsAutoConfiguration {

    AsobiProblemDetailsAutoConfiguration() {}

    @Bean
    ProblemAdvice asobiProblemAdvice() {
        return new ProblemAdvice();
    }
}
