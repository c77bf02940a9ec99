package dev.asobi.spring.http.internal;

import dev.asobi.spring.http.internal.wire.BodyField;
import dev.asobi.spring.http.internal.wire.Changes;
import dev.asobi.spring.http.internal.wire.ReplyField;
import dev.asobi.spring.http.internal.wire.StoredValues;
import dev.asobi.spring.protocol.internal.KeyStyle;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.core.MethodParameter;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.util.Assert;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.invoker.HttpExchangeAdapterDecorator;
import org.springframework.web.service.invoker.HttpRequestValues;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Implements HTTP interfaces with Spring's proxies. The library's own can use {@link BodyField} and {@link
 * ReplyField}.
 */
final class RouteProxies {

    private static final String POINTER = ReplyField.class.getName();

    private static final ParameterizedTypeReference<JsonReply> REPLY =
            ParameterizedTypeReference.forType(JsonReply.class);

    private final Bodies bodies;

    private final DefaultConversionService conversions = new DefaultConversionService();

    RouteProxies(Bodies bodies) {
        this.bodies = bodies;
        this.conversions.addConverter(
                Enum.class, String.class, (constant) -> bodies.write(constant).asString());
    }

    <T> T create(Class<T> type, RestClient client) {
        HttpServiceProxyFactory.Builder factory = HttpServiceProxyFactory.builderFor(new ReplyFieldAdapter(client))
                .conversionService(this.conversions)
                .customArgumentResolver(
                        (argument, parameter, request) -> parameter.hasParameterAnnotation(BodyField.class))
                .httpRequestValuesProcessor(this::describe);
        return implement(type, factory);
    }

    /** Implements an application's own {@link HttpExchange} interface, after checking that it can work. */
    static <T> T createForApplication(Class<T> type, RestClient client) {
        Assert.isTrue(type.isInterface(), () -> type.getName() + " must be an interface");
        for (Method method : type.getMethods()) {
            if (Modifier.isAbstract(method.getModifiers()) && !ReflectionUtils.isObjectMethod(method)) {
                check(method, type.getName() + "." + method.getName());
            }
        }
        return implement(type, HttpServiceProxyFactory.builderFor(RestClientAdapter.create(client)));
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

    /** Spring's own proxy throws from {@code toString()}, which a debugger or a log line would call. */
    private static <T> T implement(Class<T> type, HttpServiceProxyFactory.Builder factory) {
        T proxy = factory.build().createClient(type);
        ((Advised) proxy).addAdvice(0, (MethodInterceptor) (call) ->
                ReflectionUtils.isToStringMethod(call.getMethod()) ? "Asobi routes " + type.getName() : call.proceed());
        return proxy;
    }

    private void describe(
            Method method,
            MethodParameter[] parameters,
            @Nullable Object[] arguments,
            HttpRequestValues.Builder request) {
        ReplyField reply = method.getAnnotation(ReplyField.class);
        request.addAttribute(POINTER, (reply != null) ? "/" + reply.value() : "");
        ObjectNode body = this.bodies.object();
        for (int i = 0; i < parameters.length; i++) {
            BodyField field = parameters[i].getParameterAnnotation(BodyField.class);
            if (field != null) {
                add(body, field, parameters[i], arguments[i]);
            }
        }
        if (!body.isEmpty()) {
            request.setBodyValue(body);
        }
    }

    private void add(ObjectNode body, BodyField field, MethodParameter parameter, @Nullable Object argument) {
        String name = parameter.getParameter().getName();
        if (argument == null) {
            Assert.isTrue(parameter.isOptional(), () -> "'" + name + "' must not be null");
        } else if (argument instanceof Changes update) {
            update.changes().forEach((key, value) -> body.set(key, change(key, value)));
        } else {
            JsonNode value = this.bodies.write(argument);
            body.set(KeyStyle.snakeCase(name), field.stored() ? StoredValues.box(value) : value);
        }
    }

    private JsonNode change(String key, @Nullable Object value) {
        JsonNode written = this.bodies.write(value);
        Assert.isTrue(!key.equals("metadata") || written.isObject(), "'metadata' must be written as a JSON object");
        return written;
    }

    private final class ReplyFieldAdapter extends HttpExchangeAdapterDecorator {

        ReplyFieldAdapter(RestClient client) {
            super(RestClientAdapter.create(client));
        }

        @Override
        public void exchange(HttpRequestValues request) {
            Bodies.present(super.exchangeForBody(request, REPLY));
        }

        @Override
        public <T> T exchangeForBody(HttpRequestValues request, ParameterizedTypeReference<T> type) {
            return RouteProxies.this.bodies.read(
                    super.exchangeForBody(request, REPLY),
                    String.valueOf(request.getAttributes().get(POINTER)),
                    type.getType());
        }
    }
}
