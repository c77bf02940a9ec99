package dev.asobi.spring.autoconfigure;

import dev.asobi.spring.autoconfigure.internal.config.ConfiguredAccess;
import dev.asobi.spring.autoconfigure.internal.server.AsobiBeansRegistrar;
import dev.asobi.spring.autoconfigure.internal.server.ServerFactory;
import dev.asobi.spring.ops.AsobiOps;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Auto-configuration for {@link AsobiOps}, when there is an ops secret or a provider of tokens. */
@AutoConfiguration(after = AsobiAutoConfiguration.class)
@ConditionalOnBean(ServerFactory.class)
public final class AsobiOpsAutoConfiguration {

    AsobiOpsAutoConfiguration() {}

    /** No condition can ask a service connection for its secret, so the bean is null if that turns out to have none. */
    @Bean
    @ConditionalOnMissingBean
    @Conditional(OnSecretOrServiceConnection.class)
    @Nullable
    AsobiOps asobiOps(ServerFactory factory) {
        return factory.ops();
    }

    static class OnSecretOrServiceConnection implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return ConfiguredAccess.mayHaveOps(
                    Binder.get(context.getEnvironment()).bindOrCreate("asobi.ops", AsobiProperties.Ops.class),
                    AsobiBeansRegistrar.beansOf(context.getBeanFactory(), context.getEnvironment()));
        }
    }
}
