package dev.asobi.spring.autoconfigure;

import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.auth.GuestDeviceStore;
import org.springframework.boot.autoconfigure.condition.AnyNestedCondition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Matches when the service has a way to sign in. */
class OnCredentialsCondition extends AnyNestedCondition {

    OnCredentialsCondition() {
        super(ConfigurationPhase.REGISTER_BEAN);
    }

    @Conditional(AuthProperties.class)
    static class InProperties {}

    @ConditionalOnBean(AsobiCredentialsProvider.class)
    static class FromProvider {}

    @ConditionalOnBean(GuestDeviceStore.class)
    static class AsStoredGuest {}

    static class AuthProperties implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return !ConfiguredCredentials.ways(
                            Binder.get(context.getEnvironment()).bindOrCreate("asobi.auth", AsobiProperties.Auth.class))
                    .isEmpty();
        }
    }
}
