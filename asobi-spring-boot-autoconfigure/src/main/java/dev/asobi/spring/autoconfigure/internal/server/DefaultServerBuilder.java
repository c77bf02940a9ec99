package dev.asobi.spring.autoconfigure.internal.server;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.auth.AsobiGateTokenProvider;
import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.auth.GuestDeviceStore;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.autoconfigure.AsobiServer;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredCredentials;
import dev.asobi.spring.autoconfigure.internal.config.ExactValuesBindHandler;
import dev.asobi.spring.autoconfigure.internal.config.PropertyNames;
import dev.asobi.spring.autoconfigure.internal.server.AsobiLifecycle.ShutdownLimit;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.AsobiFrameTap;
import dev.asobi.spring.fleet.BotRecognizer;
import dev.asobi.spring.http.AsobiRequestCustomizer;
import dev.asobi.spring.ops.AsobiOperatorProvider;
import dev.asobi.spring.ops.AsobiOpsTokenProvider;
import dev.asobi.spring.protocol.AsobiJsonCustomizer;
import dev.asobi.spring.support.internal.ServerBeans;
import dev.asobi.spring.support.internal.logging.LogText;
import io.micrometer.observation.ObservationRegistry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.util.Assert;
import tools.jackson.databind.JacksonModule;

/** The one implementation of {@link AsobiServer.Builder}. It refuses whatever the server would ignore. */
public final class DefaultServerBuilder implements AsobiServer.Builder {

    private static final List<Class<?>> BEAN_TYPES = List.of(
            AsobiCredentialsProvider.class,
            GuestDeviceStore.class,
            AsobiTokenStore.class,
            DataSource.class,
            AsobiGateTokenProvider.class,
            AsobiOpsTokenProvider.class,
            AsobiOperatorProvider.class,
            AsobiRequestCustomizer.class,
            AsobiErrorHandler.class,
            AsobiFrameTap.class,
            BotRecognizer.class,
            AsobiJsonCustomizer.class,
            JacksonModule.class,
            ObservationRegistry.class,
            SslBundles.class);

    private static final List<String> BEAN_NAMES = Stream.concat(
                    Stream.of(ServerFactory.SOCKETS), VirtualTime.BEANS.stream())
            .toList();

    private final Map<String, Object> properties = new LinkedHashMap<>();

    private final Map<String, Object> beans = new LinkedHashMap<>();

    public DefaultServerBuilder(String url) {
        property("asobi.url", url);
    }

    @Override
    public AsobiServer.Builder property(String name, Object value) {
        Assert.isTrue(
                name.startsWith("asobi.") || name.equals(ShutdownLimit.PROPERTY),
                () -> "The property '%s' must begin with 'asobi.'".formatted(LogText.of(name)));
        Assert.notNull(value, () -> LogText.of(name) + " must not be null");
        this.properties.put(name, value);
        return this;
    }

    @Override
    public AsobiServer.Builder credentials(AsobiCredentials credentials) {
        Assert.notNull(credentials, "The credentials must not be null");
        this.beans.put("credentials", (AsobiCredentialsProvider) () -> credentials);
        return this;
    }

    @Override
    public <T> AsobiServer.Builder bean(Class<T> type, T bean) {
        Assert.isTrue(
                BEAN_TYPES.stream().anyMatch((known) -> known.isAssignableFrom(type)),
                () -> "A server has no use for a %s. It takes %s"
                        .formatted(
                                type.getName(),
                                BEAN_TYPES.stream().map(Class::getSimpleName).toList()));
        Assert.notNull(bean, "The bean must not be null");
        if (!this.beans.containsValue(bean)) {
            this.beans.put(type.getSimpleName() + "#" + this.beans.size(), bean);
        }
        return this;
    }

    @Override
    public AsobiServer.Builder beans(Map<String, ?> beans) {
        for (String name : beans.keySet()) {
            Assert.isTrue(
                    BEAN_NAMES.contains(name),
                    () -> "A server has no use for a bean named '%s'. It takes %s"
                            .formatted(LogText.of(name), BEAN_NAMES));
        }
        this.beans.putAll(beans);
        return this;
    }

    @Override
    public AsobiServer build() {
        ConfigurableEnvironment environment = new AbstractEnvironment() {};
        MutablePropertySources sources = environment.getPropertySources();
        sources.addFirst(new MapPropertySource("builder", this.properties));
        PropertyNames.refuseLookalikes(sources);
        Binder binder = new Binder(new MapConfigurationPropertySource(this.properties));
        AsobiProperties bound = binder.bindOrCreate(
                "asobi",
                Bindable.of(AsobiProperties.class),
                new NoUnboundElementsBindHandler(new ExactValuesBindHandler(BindHandler.DEFAULT, sources)));
        check(
                bound.enabled(),
                "asobi.enabled switches the auto-configuration off, and means nothing here",
                "Remove it");
        check(
                bound.servers().isEmpty() && !bound.problemDetails().enabled(),
                "asobi.servers and asobi.problem-details need an application context",
                "Remove them, and build one server for each deployment");
        DefaultListableBeanFactory registry = new DefaultListableBeanFactory();
        this.beans.forEach(registry::registerSingleton);
        ServerBeans beans = new ServerBeans(registry, ServerBeans.DEFAULT, Set.of());
        ServerFactory factory = new ServerFactory(bound, beans, environment, null);
        try {
            if (new ConfiguredCredentials(bound.auth(), beans).exist()) {
                registry.registerSingleton("client", factory.client());
            }
            registry.registerSingleton("clients", factory.clients());
            registry.registerSingleton("fleets", factory.fleets());
            Optional.ofNullable(factory.ops()).ifPresent((ops) -> registry.registerSingleton("ops", ops));
            registry.registerSingleton("deployment", factory.deployment());
            registry.registerSingleton("lifecycle", factory.lifecycle());
            return factory.server();
        } catch (RuntimeException ex) {
            factory.close();
            throw ex;
        }
    }
}
