package dev.asobi.spring.http.internal;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.Assert;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;

/** Implements an application's own {@link HttpExchange} interface. */
final class ExtensionRoutes {

    private ExtensionRoutes() {}

    static <T> T create(Class<T> type, RestClient client) {
        Assert.isTrue(type.isInterface(), () -> type.getName() + " must be an interface");
        for (Method method : type.getMethods()) {
            if (Modifier.isAbstract(method.getModifiers()) && !ReflectionUtils.isObjectMethod(method)) {
                check(method, type.getName() + "." + method.getName());
            }
        }
        return RouteProxies.implement(
                type,
                HttpServiceProxyFactory.builderFor(RestClientAdapter.create(client))
                        .build());
    }

    private static void check(Method method, String name) {
        HttpExchange exchange = AnnotatedElementUtils.findMergedAnnotation(method, HttpExchange.class);
        Assert.isTrue(exchange != null, () -> name + " needs @GetExchange, @PostExchange or the like");
        Assert.isTrue(!exchange.url().contains("://"), () -> name + " must name a path on the server, not a whole URL");
        Class<?> result = method.getReturnType();
        Assert.isTrue(
                !Future.class.isAssignableFrom(result)
                        && !CompletionStage.class.isAssignableFrom(result)
                        && ReactiveAdapterRegistry.getSharedInstance().getAdapter(result) == null,
                () -> name + " blocks, so return the result itself and not a " + result.getSimpleName());
    }
}
