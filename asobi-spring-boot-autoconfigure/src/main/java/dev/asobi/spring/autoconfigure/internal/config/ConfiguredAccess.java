package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.auth.AsobiGateTokenProvider;
import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.ops.AsobiOperatorProvider;
import dev.asobi.spring.ops.AsobiOpsTokenProvider;
import dev.asobi.spring.ops.internal.OpsAccess;
import dev.asobi.spring.security.internal.PrincipalOperator;
import dev.asobi.spring.support.internal.AsobiSetupException;
import dev.asobi.spring.support.internal.ServerBeans;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Chooses, between properties and beans, a server's token store, gate token and ops credential. */
public final class ConfiguredAccess {

    private ConfiguredAccess() {}

    public static @Nullable AsobiTokenStore store(AsobiProperties properties, ServerBeans beans) {
        AsobiTokenStore bean = beans.own(AsobiTokenStore.class);
        return (bean != null) ? bean : storeOfProperties(properties, beans);
    }

    public static @Nullable AsobiTokenStore storeOfProperties(AsobiProperties properties, ServerBeans beans) {
        String directory = PropertyValues.text(
                "asobi.token-store.directory", properties.tokenStore().directory());
        if (!properties.tokenStore().jdbc()) {
            return (directory != null) ? AsobiTokenStore.directory(PropertyValues.path(directory)) : null;
        }
        check(directory == null, "Both asobi.token-store.directory and asobi.token-store.jdbc are set", "Keep one");
        DataSource dataSource =
                isPresent("org.springframework.jdbc.core.simple.JdbcClient") ? beans.shared(DataSource.class) : null;
        if (dataSource == null) {
            throw new AsobiSetupException(
                    "asobi.token-store.jdbc needs spring-jdbc and a DataSource bean",
                    "Add spring-boot-starter-jdbc and a database");
        }
        return AsobiTokenStore.jdbc(dataSource);
    }

    public static AsobiGateTokenProvider gate(AsobiProperties properties, ServerBeans beans) {
        String token = PropertyValues.text("asobi.client-gate-token", properties.clientGateToken());
        if (!beans.hasOwn(AsobiGateTokenProvider.class)) {
            return () -> (token != null) ? token.strip() : null;
        }
        check(token == null, "There is both asobi.client-gate-token and an AsobiGateTokenProvider bean", "Keep one");
        return Objects.requireNonNull(beans.own(AsobiGateTokenProvider.class));
    }

    /** Says whether to define a bean for the operator plane. A service connection cannot be asked for its secret yet. */
    public static boolean mayHaveOps(AsobiProperties.Ops ops, ServerBeans beans) {
        return StringUtils.hasText(ops.secret())
                || beans.hasOwn(AsobiOpsTokenProvider.class)
                || (beans.hasOwn(AsobiConnectionDetails.class) && !beans.hasOwn(PropertiesConnectionDetails.class));
    }

    /** Says whether there is an ops credential, without creating the provider, which may depend on a client. */
    public static boolean hasOps(AsobiProperties.Ops ops, AsobiConnectionDetails details, ServerBeans beans) {
        return beans.hasOwn(AsobiOpsTokenProvider.class) || secret(ops, details) != null;
    }

    public static @Nullable OpsAccess ops(AsobiProperties.Ops ops, AsobiConnectionDetails details, ServerBeans beans) {
        AsobiOpsTokenProvider tokens = beans.own(AsobiOpsTokenProvider.class);
        if (tokens != null) {
            check(
                    secretOf(ops) == null,
                    "There is both asobi.ops.secret and an AsobiOpsTokenProvider bean",
                    "Keep one");
            return OpsAccess.ofTokens(tokens, operators(beans));
        }
        return (secret(ops, details) != null) ? opsBySecret(ops, details, beans, operators(beans)) : null;
    }

    /** Returns the access of the ops secret, or {@code null} if there is none or a provider of tokens takes its place. */
    public static @Nullable OpsAccess opsBySecret(
            AsobiProperties.Ops ops,
            AsobiConnectionDetails details,
            ServerBeans beans,
            AsobiOperatorProvider operators) {
        String secret = secret(ops, details);
        if (secret == null || beans.hasOwn(AsobiOpsTokenProvider.class)) {
            return null;
        }
        String property = beans.localize("asobi.ops.secret");
        return OpsAccess.ofSecret(secret, () -> currentSecret(property, details, beans), property, operators);
    }

    private static @Nullable String currentSecret(String property, AsobiConnectionDetails details, ServerBeans beans) {
        String given = (details instanceof PropertiesConnectionDetails) ? null : details.getOpsSecret();
        ConfigurableEnvironment environment =
                beans.factory().getBeanProvider(ConfigurableEnvironment.class).getIfUnique();
        return (StringUtils.hasText(given) || environment == null)
                ? given
                : PropertyValues.text(property, PropertyValues.readAgain(environment, property));
    }

    static @Nullable String secretOf(AsobiProperties.Ops ops) {
        return PropertyValues.text("asobi.ops.secret", ops.secret());
    }

    private static @Nullable String secret(AsobiProperties.Ops ops, AsobiConnectionDetails details) {
        String given = details.getOpsSecret();
        return StringUtils.hasText(given) ? given : secretOf(ops);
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
