package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.text;
import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.auth.AsobiGateTokenProvider;
import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.ops.AsobiOperatorProvider;
import dev.asobi.spring.ops.AsobiOpsTokenProvider;
import dev.asobi.spring.ops.internal.OpsAccess;
import dev.asobi.spring.security.internal.PrincipalOperator;
import dev.asobi.spring.support.internal.ServerBeans;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Chooses, between properties and beans, a server's token store, gate token and ops credential. */
public record ConfiguredAccess(AsobiProperties properties, ServerBeans beans, AsobiConnectionDetails details) {

    public @Nullable AsobiTokenStore store() {
        AsobiTokenStore bean = this.beans.own(AsobiTokenStore.class);
        return (bean != null) ? bean : storeOfProperties(this.properties.tokenStore(), this.beans);
    }

    public static @Nullable AsobiTokenStore storeOfProperties(AsobiProperties.TokenStore store, ServerBeans beans) {
        String directory = text("asobi.token-store.directory", store.directory());
        if (!store.jdbc()) {
            return (directory != null) ? AsobiTokenStore.directory(PropertyValues.path(directory)) : null;
        }
        check(directory == null, "Both asobi.token-store.directory and asobi.token-store.jdbc are set", "Keep one");
        DataSource dataSource =
                isPresent("org.springframework.jdbc.core.simple.JdbcClient") ? beans.shared(DataSource.class) : null;
        check(
                dataSource != null,
                "asobi.token-store.jdbc needs spring-jdbc and a DataSource bean",
                "Add spring-boot-starter-jdbc and a database");
        return AsobiTokenStore.jdbc(dataSource);
    }

    public AsobiGateTokenProvider gate() {
        String token = text("asobi.client-gate-token", this.properties.clientGateToken());
        if (!this.beans.hasOwn(AsobiGateTokenProvider.class)) {
            return () -> (token != null) ? token.strip() : null;
        }
        check(token == null, "There is both asobi.client-gate-token and an AsobiGateTokenProvider bean", "Keep one");
        return this.beans.require(AsobiGateTokenProvider.class);
    }

    /** Says whether to define a bean for the operator plane. A service connection cannot be asked for its secret yet. */
    public static boolean mayHaveOps(AsobiProperties.Ops ops, ServerBeans beans) {
        return StringUtils.hasText(ops.secret())
                || beans.hasOwn(AsobiOpsTokenProvider.class)
                || (beans.hasOwn(AsobiConnectionDetails.class) && !beans.hasOwn(PropertiesConnectionDetails.class));
    }

    /** Says whether there is an ops credential, without creating the provider, which may depend on a client. */
    public boolean hasOps() {
        return this.beans.hasOwn(AsobiOpsTokenProvider.class) || secret() != null;
    }

    public @Nullable OpsAccess ops() {
        AsobiOpsTokenProvider tokens = this.beans.own(AsobiOpsTokenProvider.class);
        if (tokens == null) {
            return hasOps() ? opsBySecret(operators()) : null;
        }
        check(
                !StringUtils.hasText(this.properties.ops().secret()),
                "There is both asobi.ops.secret and an AsobiOpsTokenProvider bean",
                "Keep one");
        return OpsAccess.ofTokens(tokens, operators());
    }

    /** Returns the access of the ops secret, or {@code null} if there is none or a provider of tokens takes its place. */
    public @Nullable OpsAccess opsBySecret(AsobiOperatorProvider operators) {
        String secret = secret();
        if (secret == null || this.beans.hasOwn(AsobiOpsTokenProvider.class)) {
            return null;
        }
        String property = this.beans.localize("asobi.ops.secret");
        return OpsAccess.ofSecret(secret, () -> currentSecret(property), property, operators);
    }

    /** Returns the secret at start-up: that of a service connection, or else the property's. */
    private @Nullable String secret() {
        String given = this.details.getOpsSecret();
        return StringUtils.hasText(given)
                ? given
                : text("asobi.ops.secret", this.properties.ops().secret());
    }

    /** Reads the secret again, since it may have been rotated. */
    private @Nullable String currentSecret(String property) {
        String given = (this.details instanceof PropertiesConnectionDetails) ? null : this.details.getOpsSecret();
        ConfigurableEnvironment environment = this.beans
                .factory()
                .getBeanProvider(ConfigurableEnvironment.class)
                .getIfUnique();
        return (StringUtils.hasText(given) || environment == null)
                ? given
                : text(property, PropertyValues.readAgain(environment, property));
    }

    private AsobiOperatorProvider operators() {
        AsobiOperatorProvider bean = this.beans.shared(AsobiOperatorProvider.class);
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
