package dev.asobi.spring.autoconfigure;

import static java.util.Objects.requireNonNull;

import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.ops.AsobiOpsTokenProvider;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Auto-configuration for {@link AsobiOps}, when there is an ops secret or a provider of tokens. */
@AutoConfiguration(after = AsobiAutoConfiguration.class)
@ConditionalOnBean(AsobiHttp.class)
public final class AsobiOpsAutoConfiguration {

    private static final String SECRET = "asobi.ops.secret";

    AsobiOpsAutoConfiguration() {}

    /** No condition can ask a service connection for its secret, so the bean is null if that turns out to have none. */
    @Bean
    @ConditionalOnMissingBean
    @Conditional(OnSecretOrServiceConnection.class)
    @Nullable
    AsobiOps asobiOps(ServerAssembly assembly) {
        return assembly.newOps();
    }

    static class OnSecretOrServiceConnection implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            ConfigurableListableBeanFactory beans = requireNonNull(context.getBeanFactory());
            boolean fromProperties = beans.containsBeanDefinition("asobiConnectionDetails")
                    && AsobiAutoConfiguration.class
                            .getName()
                            .equals(beans.getBeanDefinition("asobiConnectionDetails")
                                    .getFactoryBeanName());
            return !fromProperties
                    || PropertyValues.isSet(context.getEnvironment(), SECRET)
                    || NamedServersRegistrar.beansOf(beans, context.getEnvironment())
                            .hasOwn(AsobiOpsTokenProvider.class);
        }
    }
}
