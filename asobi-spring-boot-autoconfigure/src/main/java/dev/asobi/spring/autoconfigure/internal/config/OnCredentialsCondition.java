package dev.asobi.spring.autoconfigure.internal.config;

import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.autoconfigure.internal.server.NamedServersRegistrar;
import dev.asobi.spring.autoconfigure.internal.server.ServerFactory;
import java.util.Objects;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Matches when the service has a way to sign in. */
public class OnCredentialsCondition implements Condition {

    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
        return ServerFactory.hasCredentials(
                Binder.get(context.getEnvironment()).bindOrCreate("asobi.auth", AsobiProperties.Auth.class),
                NamedServersRegistrar.beansOf(
                        Objects.requireNonNull(context.getBeanFactory()), context.getEnvironment()));
    }
}
