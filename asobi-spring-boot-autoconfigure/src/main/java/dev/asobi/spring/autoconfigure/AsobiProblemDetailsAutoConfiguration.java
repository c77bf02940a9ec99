package dev.asobi.spring.autoconfigure;

import dev.asobi.spring.autoconfigure.internal.extension.ProblemAdvice;
import dev.asobi.spring.autoconfigure.internal.server.ServerFactory;
import dev.asobi.spring.protocol.AsobiException;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ProblemDetail;

/**
 * Auto-configuration that answers a controller's {@link AsobiException} with a {@link ProblemDetail}, when asked to.
 *
 * <ul>
 *   <li>The token given to {@code identify} or {@code as} is bad. Status: 401. Extra properties: {@code code}.
 *   <li>The server or an extension refused the request with a 4xx. Status: The same, or 400 if an extension refused on
 *       a socket. Extra properties: {@code code}, and any {@code details}.
 *   <li>Your service is over the server's rate limit. Status: 503. Extra properties: None.
 *   <li>The server did not answer in time. Status: 504. Extra properties: None.
 *   <li>Anything else happened: your service's sign-in or ops secret was refused, a gateway refused, or the extension
 *       is missing. Status: 502. Extra properties: None.
 * </ul>
 *
 * <p>The exception's message is never passed on, since it may name the server or an account. In the last three cases
 * it is logged as a warning.
 */
@AutoConfiguration(after = AsobiAutoConfiguration.class)
@ConditionalOnBean(ServerFactory.class)
@ConditionalOnBooleanProperty("asobi.problem-details.enabled")
public final class AsobiProblemDetailsAutoConfiguration {

    AsobiProblemDetailsAutoConfiguration() {}

    @Bean
    ProblemAdvice asobiProblemAdvice() {
        return new ProblemAdvice();
    }
}
