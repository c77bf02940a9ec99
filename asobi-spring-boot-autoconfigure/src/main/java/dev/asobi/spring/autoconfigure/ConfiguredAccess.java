package dev.asobi.spring.autoconfigure;

import static dev.asobi.spring.autoconfigure.InvalidAsobiPropertiesException.check;

import dev.asobi.spring.auth.AsobiGateTokenProvider;
import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.ops.AsobiOperatorProvider;
import dev.asobi.spring.ops.AsobiOpsTokenProvider;
import dev.asobi.spring.ops.internal.OpsAccess;
import dev.asobi.spring.security.internal.PrincipalOperator;
import dev.asobi.spring.support.internal.ServerBeans;
import java.util.Objects;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Chooses, between properties and beans, a server's token store, gate token and ops credential. */
final class ConfiguredAccess {

    private ConfiguredAccess() {}

    static @Nullable AsobiTokenStore store(AsobiProperties properties, ServerBeans beans) {
        AsobiTokenStore bean = beans.own(AsobiTokenStore.class);
        return (bean != null) ? bean : storeOfProperties(properties, beans);
    }

    static @Nullable AsobiTokenStore storeOfProperties(AsobiProperties properties, ServerBeans beans) {
        String directory = PropertyValues.text(
                "asobi.token-store.directory", properties.tokenStore().directory());
        if (!properties.tokenStore().jdbc()) {
            return (directory != null) ? AsobiTokenStore.directory(PropertyValues.path(directory)) : null;
        }
        check(directory == null, "Both asobi.token-store.directory and asobi.token-store.jdbc are set", "Keep one");
        DataSource dataSource =
                isPresent("org.springframework.jdbc.core.simple.JdbcClient") ? beans.shared(DataSource.class) : null;
        if (dataSource == null) {
            throw new InvalidAsobiPropertiesException(
                    "asobi.token-store.jdbc needs spring-jdbc and a DataSource bean",
                    "Add spring-boot-starter-jdbc and a database");
        }
        return AsobiTokenStore.jdbc(dataSource);
    }

    static AsobiGateTokenProvider gate(AsobiProperties properties, ServerBeans beans) {
        String token = PropertyValues.text("asobi.client-gate-token", properties.clientGateToken());
        if (!beans.hasOwn(AsobiGateTokenProvider.class)) {
            return () -> (token != null) ? token.strip() : null;
        }
        check(token == null, "There is both asobi.client-gate-token and an AsobiGateTokenProvider bean", "Keep one");
        return Objects.requireNonNull(beans.own(AsobiGateTokenProvider.class));
    }

    static @Nullable OpsAccess ops(AsobiProperties properties, Supplier<@Nullable String> secrets, ServerBeans beans) {
        AsobiOpsTokenProvider tokens = beans.own(AsobiOpsTokenProvider.class);
        if (tokens != null) {
            check(
                    !StringUtils.hasText(properties.ops().secret()),
                    "There is both asobi.ops.secret and an AsobiOpsTokenProvider bean",
                    "Keep one");
            return OpsAccess.ofTokens(tokens, operators(beans));
        }
        String secret = secrets.get();
        return (secret != null)
                ? OpsAccess.ofSecret(secret, beans.localize("asobi.ops.secret"), operators(beans))
                : null;
    }

    private static AsobiOperatorProvider operators(ServerBeans beans) {
        AsobiOperatorProvider bean = beans.shared(AsobiOperatorProvider.class);
        if (bean != null) {
            return bean;
        }
        return isPresent("org.springframework.security.core.context.SecurityContextHolder")
                ? new PrincipalOperator()
                : () -> null;
    }

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, ConfiguredAccess.class.getClassLoader());
    }
}
