package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.fleet.internal.BotInitializer;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleet;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.navigation.internal.DefaultNavigationMap;
import dev.asobi.spring.routine.internal.Routines;
import dev.asobi.spring.support.internal.ServerBeans;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.BeanInitializationException;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Binds annotated methods to clients once the singletons exist, which is before anything connects. It reads bean
 * definitions, so lazy beans stay lazy and proxies are called through.
 */
public final class ListenerProcessor implements SmartInitializingSingleton {

    private static final List<Class<? extends Annotation>> ANNOTATIONS =
            List.of(AsobiListener.class, AsobiScheduled.class, AsobiRoutine.class, AsobiBot.class);

    private static final Log logger = LogFactory.getLog(ListenerProcessor.class);

    private final ConfigurableListableBeanFactory beans;

    public ListenerProcessor(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public void afterSingletonsInstantiated() {
        for (String beanName : this.beans.getBeanNamesForType(Object.class)) {
            Class<?> type = ScopedProxyUtils.isScopedTarget(beanName)
                    ? null
                    : AutoProxyUtils.determineTargetClass(this.beans, beanName);
            if (type != null
                    && AnnotationUtils.isCandidateClass(type, ANNOTATIONS)
                    && !type.getName().startsWith("org.springframework.")) {
                process(beanName, ClassUtils.getUserClass(type));
            }
        }
        if (this.beans.getBeanProvider(NavigationMap.class).stream().anyMatch(ListenerProcessor::readsTerrain)) {
            for (ServerBeans server : server("").each()) {
                server.require(ServerRuntime.class).setClientInitializer(ListenerProcessor::watchTerrain);
                // The fleets have made their first bots already.
                server.require(AsobiFleets.class)
                        .all()
                        .forEach((fleet) -> addInitializer(server, fleet.name(), (bot) -> {
                            watchTerrain(bot.client());
                            return () -> {};
                        }));
            }
        }
    }

    private static boolean readsTerrain(NavigationMap map) {
        return map instanceof DefaultNavigationMap ours && ours.readsTerrain();
    }

    /** The server sends terrain once, which may be long before {@code AsobiRoutines} starts a client's first routine. */
    private static void watchTerrain(AsobiClient client) {
        if (client instanceof DefaultAsobiClient managed && managed.hasSocket()) {
            Routines.of(managed);
        }
    }

    private void process(String beanName, Class<?> type) {
        List<BeanMethod> methods = methodsOf(type);

        List<AsobiBot> bots = nearest(type, AsobiBot.class);
        if (bots == null) {
            methods.forEach((method) -> check(method.method, () -> attachShared(beanName, method)));
            return;
        }
        for (BeanMethod method : methods) {
            if (!method.fleet.isEmpty() || !method.server.isEmpty()) {
                refuse(method.method, "it cannot name a fleet or a server, since an @AsobiBot hears its own bot");
            }
        }
        refuseAsync(type, methods);
        // Two placeholders can name one fleet, whose bots still get one instance each.
        Set<List<String>> played = new HashSet<>();
        for (AsobiBot bot : bots) {
            check("@AsobiBot " + type.getName(), () -> {
                String server = BeanMethod.resolve(bot.server(), this.beans);
                String fleet = BeanMethod.resolve(bot.fleet(), this.beans);
                if (played.add(List.of(server, fleet))) {
                    addInitializer(server(server), fleet, new BotClass(this.beans, beanName, type, methods));
                }
            });
        }
    }

    private static void refuseAsync(Class<?> bot, List<BeanMethod> methods) {
        Stream<Method> async = AnnotatedElementUtils.hasAnnotation(bot, Async.class)
                ? methods.stream().map((each) -> each.method)
                : annotated(bot, Async.class).keySet().stream();
        async.forEach((method) -> refuse(
                method,
                "@Async would take it off its bot's lane: return a CompletionStage, or take a Routine and use call"));
    }

    private List<BeanMethod> methodsOf(Class<?> type) {
        List<BeanMethod> methods = new ArrayList<>();
        collect(type, AsobiListener.class, ListenerMethod::new, methods);
        collect(type, AsobiScheduled.class, BeanMethod.ScheduledMethod::new, methods);
        collect(type, AsobiRoutine.class, BeanMethod.RoutineMethod::new, methods);
        // Reflection promises no order, and two listeners of one topic should run in the same order every time.
        methods.sort(Comparator.comparing((method) -> method.method.getName()));
        return methods;
    }

    private <A extends Annotation> void collect(
            Class<?> type, Class<A> kind, Factory<A> factory, List<BeanMethod> methods) {
        annotated(type, kind)
                .forEach((method, all) -> all.forEach((annotation) ->
                        check(method, () -> methods.add(factory.create(type, method, annotation, this.beans)))));
    }

    /** Returns all of a method's or class's annotations, composed ones too. Those of an override replace those that it overrides. */
    private static <A extends Annotation> @Nullable List<A> nearest(AnnotatedElement element, Class<A> annotation) {
        List<MergedAnnotation<A>> found =
                MergedAnnotations.from(element, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY).stream(annotation)
                        .toList();
        return found.isEmpty()
                ? null
                : found.stream()
                        .filter((one) -> one.getAggregateIndex() == found.get(0).getAggregateIndex())
                        .map(MergedAnnotation::synthesize)
                        .distinct()
                        .toList();
    }

    private static <A extends Annotation> Map<Method, List<A>> annotated(Class<?> type, Class<A> annotation) {
        try {
            return MethodIntrospector.selectMethods(
                    type, (MethodIntrospector.MetadataLookup<List<A>>) (method) -> nearest(method, annotation));
        } catch (IllegalStateException ex) {
            // Some library's bean names an optional class that is absent.
            if (ex.getCause() instanceof LinkageError) {
                return Map.of();
            }
            throw ex;
        }
    }

    private void attachShared(String beanName, BeanMethod method) {
        if (this.beans.containsSingleton(beanName)) {
            method.invocableOn(this.beans.getBean(beanName).getClass());
        }
        Supplier<Object> lookup = () -> this.beans.getBean(beanName);
        Supplier<Object> bean = this.beans.isSingleton(beanName) ? SingletonSupplier.of(lookup) : lookup;
        servers(method).forEach((server) -> attachShared(server, method, bean));
    }

    /** Returns the server that a method names, or for {@code *} all that have its client or fleet. */
    private List<ServerBeans> servers(BeanMethod method) {
        if (!method.server.equals("*")) {
            return List.of(server(method.server));
        }
        List<ServerBeans> servers = server("").each().stream()
                .filter((server) -> hasTarget(server, method.fleet))
                .toList();
        Assert.notEmpty(
                servers,
                () -> method.fleet.isEmpty()
                        ? "no server has a client with a socket: set asobi.auth, or name a fleet"
                        : "no server has the fleet '" + method.fleet + "'");
        return servers;
    }

    private static boolean hasTarget(ServerBeans server, String fleet) {
        if (!fleet.isEmpty()) {
            return server.require(AsobiFleets.class).all().stream()
                    .anyMatch((each) -> each.name().equals(fleet));
        }
        AsobiClient client = server.own(AsobiClient.class);
        DefaultAsobiClient managed = (client != null) ? unwrap(client, server) : null;
        return (managed != null) ? managed.hasSocket() : client != null;
    }

    private static void attachShared(ServerBeans server, BeanMethod method, Supplier<Object> bean) {
        if (!method.fleet.isEmpty()) {
            addInitializer(server, method.fleet, (bot) -> {
                method.attach(bot.client(), bot, bean);
                return () -> {};
            });
            return;
        }
        Assert.isTrue(
                !method.takes(Argument.Source.CONFIG),
                "only a fleet's bots have an @AsobiBotConfig: name a fleet, or make its class an @AsobiBot");
        AsobiClient client = server.own(AsobiClient.class);
        Assert.notNull(
                client,
                server.localize("it has no client: set asobi.auth, name a fleet, or make its class an @AsobiBot"));
        DefaultAsobiClient managed = unwrap(client, server);
        if (managed != null) {
            Assert.isTrue(
                    managed.hasSocket(),
                    server.localize("its client has no socket, since asobi.socket.enabled is false"));
            method.attach(managed, null, bean);
        } else {
            logger.warn(
                    "%s will not run: the AsobiClient bean is a mock or another stand-in, and wraps no client of ours"
                            .formatted(ClassUtils.getQualifiedMethodName(method.method)));
        }
    }

    /** Returns the server's client behind a bean that may decorate it, or {@code null} for a mock. */
    static @Nullable DefaultAsobiClient unwrap(AsobiClient client, ServerBeans server) {
        return DefaultAsobiClient.unwrap(client, server.require(ServerRuntime.class));
    }

    private ServerBeans server(String name) {
        return this.beans.getBean(ServerBeans.class).of(name);
    }

    private static void addInitializer(ServerBeans server, String fleet, BotInitializer initializer) {
        if (server.require(AsobiFleets.class).get(fleet) instanceof DefaultAsobiFleet managed) {
            managed.addInitializer(initializer);
        }
    }

    private static void refuse(Method method, String reason) {
        check(method, () -> {
            throw new IllegalArgumentException(reason);
        });
    }

    /** Runs a step of start-up, and names the method in its failure. */
    static void check(Method method, Runnable step) {
        check("The method " + ClassUtils.getQualifiedMethodName(method), step);
    }

    private static void check(String what, Runnable step) {
        try {
            step.run();
        } catch (IllegalArgumentException | IllegalStateException | NoUniqueBeanDefinitionException ex) {
            throw new BeanInitializationException(what + " cannot work: " + ex.getMessage());
        }
    }

    private interface Factory<A> {

        BeanMethod create(Class<?> owner, Method method, A annotation, ConfigurableListableBeanFactory beans);
    }
}
