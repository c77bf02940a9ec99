package dev.asobi.spring.ops.internal;

import dev.asobi.spring.extension.AsobiMethod;
import dev.asobi.spring.extension.internal.ExtensionMethod;
import dev.asobi.spring.extension.internal.InterfaceProxies;
import dev.asobi.spring.ops.AsobiAction;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.ops.AsobiOpsExtension;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.HttpMethod;
import org.springframework.util.Assert;
import org.springframework.web.bind.annotation.RequestMethod;

/** Implements {@link AsobiOpsExtension} interfaces. */
final class OpsInterfaces {

    private static final Set<RequestMethod> METHODS =
            Set.of(RequestMethod.GET, RequestMethod.POST, RequestMethod.PUT, RequestMethod.DELETE);

    private OpsInterfaces() {}

    static <T> T bind(Class<T> type, AsobiOps ops) {
        String extension =
                InterfaceProxies.annotation(type, AsobiOpsExtension.class).value();
        Map<Method, Action> actions = InterfaceProxies.inspect(type, (method) -> describe(type, method, extension));
        return InterfaceProxies.create(type, actions, (action, arguments) -> {
            ExtensionMethod call = action.call();
            return call.result(ops.action(action.method(), extension, call.name(), call.params(arguments)));
        });
    }

    private static Action describe(Class<?> type, Method method, String extension) {
        ExtensionMethod.requireName(extension);
        Assert.isTrue(
                !AnnotatedElementUtils.hasAnnotation(method, AsobiMethod.class),
                "an operator action is named with @AsobiAction, not @AsobiMethod");
        AsobiAction declared = AnnotatedElementUtils.findMergedAnnotation(method, AsobiAction.class);
        RequestMethod verb = (declared != null) ? declared.method() : RequestMethod.POST;
        Assert.isTrue(METHODS.contains(verb), () -> "the server has no " + verb + " actions");
        ExtensionMethod call = new ExtensionMethod(type, method, (declared != null) ? declared.value() : "");
        Assert.isTrue(
                !call.isAsync(), "operator actions block, so return the result itself, with no future and no suspend");
        if (verb == RequestMethod.GET && call.hasNamedParameters()) {
            for (Class<?> parameter : method.getParameterTypes()) {
                Assert.isTrue(
                        !Collection.class.isAssignableFrom(parameter) && !Map.class.isAssignableFrom(parameter),
                        () -> "the query of a GET cannot carry a " + parameter.getSimpleName());
            }
        }
        return new Action(verb.asHttpMethod(), call);
    }

    private record Action(HttpMethod method, ExtensionMethod call) {}
}
