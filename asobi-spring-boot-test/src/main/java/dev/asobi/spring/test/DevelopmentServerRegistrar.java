package dev.asobi.spring.test;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.Scope;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.type.AnnotationMetadata;

/**
 * Starts the server for {@code asobi.embedded.game} and points the application at it, unless {@code asobi.url} is set. It is a
 * registrar since the client's conditions read the properties that it adds, before any bean exists.
 */
record DevelopmentServerRegistrar(Environment environment, ClassLoader classLoader)
        implements ImportBeanDefinitionRegistrar {

    /** Stops the client from keeping to the limits on an address. */
    static final Map<String, Object> NO_ADDRESS_LIMITS = Stream.of("connects", "logins", "registrations", "requests")
            .collect(Collectors.toUnmodifiableMap((limit) -> "asobi.limits." + limit, (limit) -> "0"));

    private static final String NAME = "asobiDevelopmentServer";

    private static final String RESTART_CLASS_LOADER =
            "org.springframework.boot.devtools.restart.classloader.RestartClassLoader";

    private static final Logger logger = System.getLogger(EmbeddedAsobiServer.class.getName());

    @Override
    public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
        if (text("asobi.embedded.game").isBlank() || !text("asobi.url").isBlank()) {
            return;
        }
        DefaultListableBeanFactory beans = (DefaultListableBeanFactory) registry;
        EmbeddedAsobiServer server;
        // DevTools registers its scope in tests too, where each context must have its own server.
        if (this.classLoader.getClass().getName().equals(RESTART_CLASS_LOADER)) {
            server = keptAcrossRestarts(Objects.requireNonNull(beans.getRegisteredScope("restart")));
        } else {
            server = start();
            beans.registerDisposableBean(NAME, server::close);
        }
        beans.registerSingleton(NAME, server);

        MutablePropertySources sources = ((ConfigurableEnvironment) this.environment).getPropertySources();
        // First, since a blank value elsewhere would hide these.
        sources.addFirst(new MapPropertySource(NAME, propertiesOf(server)));

        sources.addLast(new MapPropertySource(NAME + "Defaults", NO_ADDRESS_LIMITS));
    }

    /**
     * Replaces the server only if its settings have changed, or its class, as that does when this module is a folder of classes.
     * That is also why the scope holds only the JDK's types.
     */
    private EmbeddedAsobiServer keptAcrossRestarts(Scope scope) {
        List<Object> settings = List.of(getClass(), text("asobi.embedded.game"), port(), text("asobi.ops.secret"));
        Map.Entry<?, ?> kept = (Map.Entry<?, ?>) scope.get(NAME, () -> Map.entry(settings, start()));
        if (kept.getKey().equals(settings)) {
            return (EmbeddedAsobiServer) kept.getValue();
        }
        scope.remove(NAME);
        try {
            ((AutoCloseable) kept.getValue()).close();
        } catch (Exception ex) {
            throw new IllegalStateException("Cannot stop the embedded Asobi server of the last start", ex);
        }
        return keptAcrossRestarts(scope);
    }

    private EmbeddedAsobiServer start() {
        String game = text("asobi.embedded.game").strip();
        String secret = text("asobi.ops.secret").strip();
        EmbeddedAsobiServer server = EmbeddedAsobiServer.builder()
                .game(GameLocation.resolve("asobi.embedded.game", game))
                .port(port())
                .opsSecret(secret.isEmpty() ? UUID.randomUUID().toString() : secret)
                .addressLimits(false)
                .historySize(0)
                .start();
        server.reloadChangedScripts();
        // They are logged, and there is no test for them to fail when the server closes.
        server.expectScriptError("");
        logger.log(Level.INFO, "The embedded Asobi server plays {0} at {1}", game, server.url());
        return server;
    }

    private int port() {
        int port = Binder.get(this.environment)
                .bind("asobi.embedded.port", Integer.class)
                .orElse(0);
        Arguments.require(port >= 0 && port <= 65_535, "asobi.embedded.port must be from 0 to 65535, but is " + port);
        return port;
    }

    private String text(String property) {
        return Binder.get(this.environment).bind(property, String.class).orElse("");
    }

    /** Returns the properties that point an application at a server. */
    static Map<String, Object> propertiesOf(EmbeddedAsobiServer server) {
        return Map.of(
                "asobi.url",
                server.url(),
                "asobi.ops.secret",
                server.opsSecret().orElse(""));
    }
}
