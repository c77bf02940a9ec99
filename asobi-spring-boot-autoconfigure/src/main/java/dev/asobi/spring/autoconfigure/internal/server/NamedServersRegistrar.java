package dev.asobi.spring.autoconfigure.internal.server;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.actuate.internal.Deployment;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.autoconfigure.AsobiServer;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredAccess;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredPlaces;
import dev.asobi.spring.autoconfigure.internal.config.QualifiedBeans;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.support.internal.ServerBeans;
import dev.asobi.spring.support.internal.logging.LogText;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/**
 * Makes beans of the parts of each server under {@code asobi.servers}. They are qualified by its name and are no default
 * candidates, so an injection point gets one only by asking for it.
 */
public class NamedServersRegistrar implements ImportBeanDefinitionRegistrar {

    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9-]{0,31}");

    private final Environment environment;

    private final ListableBeanFactory beans;

    NamedServersRegistrar(Environment environment, BeanFactory beans) {
        this.environment = environment;
        this.beans = (ListableBeanFactory) beans;
    }

    /** Returns the default server's view of the beans. */
    public static ServerBeans beansOf(ListableBeanFactory beans, Environment environment) {
        return new ServerBeans(beans, ServerBeans.DEFAULT, servers(environment).keySet());
    }

    public static Map<String, AsobiProperties> servers(Environment environment) {
        return ConfiguredPlaces.distinct(Binder.get(environment)
                .bind("asobi.servers", Bindable.mapOf(String.class, AsobiProperties.class))
                .orElse(Map.of()));
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
        servers(this.environment).forEach((name, properties) -> {
            checkServer(name, properties);
            register(registry, beansOf(this.beans, this.environment).of(name), properties);
        });
    }

    private static void checkServer(String name, AsobiProperties properties) {
        String prefix = "asobi.servers." + LogText.of(name);
        check(
                NAME.matcher(name).matches() && !name.equals(ServerBeans.DEFAULT),
                prefix + " cannot name a server",
                "Use up to 32 lower-case letters, digits and '-', beginning with a letter, and not 'default'");
        check(
                properties.enabled()
                        && !properties.problemDetails().enabled()
                        && properties.servers().isEmpty(),
                prefix + " sets 'enabled', 'problem-details' or 'servers', which are the whole application's",
                "Set them directly under 'asobi'");
    }

    private static void register(BeanDefinitionRegistry registry, ServerBeans beans, AsobiProperties properties) {
        Parts parts = new Parts(registry, beans);
        RootBeanDefinition factory = new RootBeanDefinition(ServerFactory.class);
        factory.setFactoryMethodName("named");
        factory.setAutowireMode(RootBeanDefinition.AUTOWIRE_CONSTRUCTOR);
        factory.getConstructorArgumentValues().addIndexedArgumentValue(0, beans.server());
        parts.add(parts.factoryName(), factory);
        parts.add("runtime", ServerRuntime.class);
        parts.add("deployment", Deployment.class);
        parts.add("lifecycle", AsobiLifecycle.class).setDestroyMethodName("close");
        if (parts.lacks(AsobiServer.class)) {
            parts.add("server", AsobiServer.class).setDestroyMethodName("");
        }
        if (parts.lacks(AsobiClientFactory.class)) {
            parts.add("clients", AsobiClientFactory.class);
        }
        if (parts.lacks(AsobiFleets.class)) {
            parts.add("fleets", AsobiFleets.class);
        }
        if (parts.lacks(AsobiClient.class) && ServerFactory.hasCredentials(properties.auth(), beans)) {
            parts.add("client", AsobiClient.class);
        }
        if (parts.lacks(AsobiOps.class) && ConfiguredAccess.mayHaveOps(properties.ops(), beans)) {
            parts.add("ops", AsobiOps.class);
        }
    }

    /** Defines the beans of one server, each as the result of a method of its {@link ServerFactory}. */
    private record Parts(BeanDefinitionRegistry registry, ServerBeans beans) {

        String factoryName() {
            return "asobi.servers." + this.beans.server();
        }

        boolean lacks(Class<?> type) {
            return !QualifiedBeans.replaces(this.beans, type);
        }

        RootBeanDefinition add(String method, Class<?> type) {
            RootBeanDefinition definition = new RootBeanDefinition();
            definition.setTargetType(type);
            definition.setFactoryBeanName(factoryName());
            definition.setFactoryMethodName(method);
            add(factoryName() + "." + method, definition);
            return definition;
        }

        void add(String name, RootBeanDefinition definition) {
            definition.setDefaultCandidate(false);
            definition.addQualifier(new AutowireCandidateQualifier(Qualifier.class, this.beans.server()));
            this.registry.registerBeanDefinition(name, definition);
        }
    }
}
