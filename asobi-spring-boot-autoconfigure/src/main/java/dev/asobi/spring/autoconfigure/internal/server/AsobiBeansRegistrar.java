package dev.asobi.spring.autoconfigure.internal.server;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.actuate.internal.Deployment;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.auth.AsobiGateTokenProvider;
import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.auth.GuestDeviceStore;
import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.autoconfigure.AsobiServer;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredAccess;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredCredentials;
import dev.asobi.spring.autoconfigure.internal.config.PropertyNames;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.http.AsobiRequestCustomizer;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.ops.AsobiOpsTokenProvider;
import dev.asobi.spring.support.internal.ServerBeans;
import dev.asobi.spring.support.internal.logging.LogText;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/**
 * Defines the beans whose number depends on the properties: the default server's fleets, and the parts of each server under
 * {@code asobi.servers}. Those parts are qualified by their server's name and are no default candidates, so an injection
 * point gets one only by asking for it.
 */
public class AsobiBeansRegistrar implements ImportBeanDefinitionRegistrar {

    private static final Pattern SERVER_NAME = Pattern.compile("[a-z][a-z0-9-]{0,31}");

    private static final List<Class<?>> CREDENTIALS =
            List.of(AsobiOpsTokenProvider.class, AsobiGateTokenProvider.class, AsobiRequestCustomizer.class);

    /** An application with one server may qualify these for reasons of its own. */
    private static final List<Class<?>> CREDENTIALS_AMONG_SEVERAL = List.of(
            AsobiConnectionDetails.class,
            AsobiCredentialsProvider.class,
            GuestDeviceStore.class,
            AsobiTokenStore.class);

    private final ConfigurableEnvironment environment;

    private final DefaultListableBeanFactory beans;

    AsobiBeansRegistrar(Environment environment, BeanFactory beans) {
        this.environment = (ConfigurableEnvironment) environment;
        this.beans = (DefaultListableBeanFactory) beans;
    }

    /** Returns the default server's view of the beans. */
    public static ServerBeans beansOf(@Nullable ListableBeanFactory beans, Environment environment) {
        return new ServerBeans(
                Objects.requireNonNull(beans),
                ServerBeans.DEFAULT,
                servers(environment).keySet());
    }

    public static Map<String, AsobiProperties> servers(Environment environment) {
        return bindMap(environment, "asobi.servers", AsobiProperties.class);
    }

    private static <T> Map<String, T> bindMap(Environment environment, String name, Class<T> type) {
        return PropertyNames.distinct(Binder.get(environment)
                .bind(name, Bindable.mapOf(String.class, type))
                .orElse(Map.of()));
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
        PropertyNames.refuseLookalikes(this.environment.getPropertySources());
        bindMap(this.environment, "asobi.fleets", AsobiProperties.Fleet.class)
                .keySet()
                .forEach(this::registerFleet);
        ServerBeans all = beansOf(this.beans, this.environment);
        servers(this.environment).forEach((name, properties) -> {
            checkServer(name, properties);
            registerServer(all.of(name), properties);
        });
    }

    /** The fleet {@code wolves} is named {@code wolvesFleet}, and qualified as {@code wolves}. */
    private void registerFleet(String name) {
        if (!this.beans.containsBeanDefinition(name + "Fleet")) {
            RootBeanDefinition fleet = definition(AsobiFleet.class, "fleet", name);
            fleet.setBeanClass(AsobiBeansRegistrar.class);
            fleet.getConstructorArgumentValues()
                    .addIndexedArgumentValue(0, new RuntimeBeanReference(AsobiFleets.class));
            fleet.getConstructorArgumentValues().addIndexedArgumentValue(1, name);
            this.beans.registerBeanDefinition(name + "Fleet", fleet);
        }
    }

    static AsobiFleet fleet(AsobiFleets fleets, String name) {
        return fleets.get(name);
    }

    private static void checkServer(String name, AsobiProperties properties) {
        String prefix = "asobi.servers." + LogText.of(name);
        check(
                SERVER_NAME.matcher(name).matches() && !name.equals(ServerBeans.DEFAULT),
                prefix + " cannot name a server",
                "Use up to 32 lower-case letters, digits and '-', beginning with a letter, and not 'default'");
        check(
                properties.enabled()
                        && !properties.problemDetails().enabled()
                        && properties.servers().isEmpty(),
                prefix + " sets 'enabled', 'problem-details' or 'servers', which are the whole application's",
                "Set them directly under 'asobi'");
    }

    /** Defines a {@link ServerFactory}, and a bean for each of its parts that the application does not replace. */
    private void registerServer(ServerBeans server, AsobiProperties properties) {
        RootBeanDefinition factory = definition(ServerFactory.class, "named", server.server());
        factory.setBeanClass(ServerFactory.class);
        factory.setAutowireMode(RootBeanDefinition.AUTOWIRE_CONSTRUCTOR);
        factory.getConstructorArgumentValues().addIndexedArgumentValue(0, server.server());
        factory.setDefaultCandidate(false);
        this.beans.registerBeanDefinition("asobi.servers." + server.server(), factory);
        registerPart(server, "runtime", ServerRuntime.class);
        registerPart(server, "deployment", Deployment.class);
        registerPart(server, "lifecycle", AsobiLifecycle.class).setDestroyMethodName("close");
        if (lacks(server, AsobiServer.class)) {
            registerPart(server, "server", AsobiServer.class).setDestroyMethodName("");
        }
        if (lacks(server, AsobiClientFactory.class)) {
            registerPart(server, "clients", AsobiClientFactory.class);
        }
        if (lacks(server, AsobiFleets.class)) {
            registerPart(server, "fleets", AsobiFleets.class);
        }
        if (lacks(server, AsobiClient.class) && new ConfiguredCredentials(properties.auth(), server).exist()) {
            registerPart(server, "client", AsobiClient.class);
        }
        if (lacks(server, AsobiOps.class) && ConfiguredAccess.mayHaveOps(properties.ops(), server)) {
            registerPart(server, "ops", AsobiOps.class);
        }
    }

    /** Defines a bean as the result of a method of the server's factory. */
    private RootBeanDefinition registerPart(ServerBeans server, String method, Class<?> type) {
        RootBeanDefinition part = definition(type, method, server.server());
        part.setFactoryBeanName("asobi.servers." + server.server());
        part.setDefaultCandidate(false);
        this.beans.registerBeanDefinition(part.getFactoryBeanName() + "." + method, part);
        return part;
    }

    private static RootBeanDefinition definition(Class<?> type, String factoryMethod, String qualifier) {
        RootBeanDefinition definition = new RootBeanDefinition();
        definition.setTargetType(type);
        definition.setFactoryMethodName(factoryMethod);
        definition.addQualifier(new AutowireCandidateQualifier(Qualifier.class, qualifier));
        return definition;
    }

    /** Says whether the application has no bean of its own in place of a named server's part, and checks any that it has. */
    private boolean lacks(ServerBeans server, Class<?> part) {
        List<String> names = server.ownNames(part);
        for (String name : names) {
            check(
                    this.beans.getMergedBeanDefinition(name) instanceof AbstractBeanDefinition definition
                            && !definition.isDefaultCandidate(),
                    "The %s '%s' is for the server '%s', but would also be injected where no server is named"
                            .formatted(part.getSimpleName(), name, server.server()),
                    "Declare it with @Bean(defaultCandidate = false)");
        }
        return names.isEmpty();
    }

    /** A credential whose server is misspelt, or left out of this profile, would go to the default server. */
    public static void checkCredentials(ServerBeans beans) {
        CREDENTIALS.forEach((type) -> checkQualifiers(beans, type));
        if (!beans.others().isEmpty()) {
            CREDENTIALS_AMONG_SEVERAL.forEach((type) -> checkQualifiers(beans, type));
        }
    }

    private static void checkQualifiers(ServerBeans beans, Class<?> type) {
        for (String name : beans.ownNames(type)) {
            Qualifier qualifier = beans.factory().findAnnotationOnBean(name, Qualifier.class, false);
            String server = (qualifier != null) ? qualifier.value() : "";
            check(
                    server.isEmpty() || server.equals(ServerBeans.DEFAULT),
                    "The %s '%s' is qualified as '%s', and there is no such server under asobi.servers"
                            .formatted(type.getSimpleName(), name, LogText.of(server)),
                    "Configure that server, or remove the qualifier to give the bean to the default server");
        }
    }
}
