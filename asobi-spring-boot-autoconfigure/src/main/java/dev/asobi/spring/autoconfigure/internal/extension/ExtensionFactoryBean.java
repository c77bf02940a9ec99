package dev.asobi.spring.autoconfigure.internal.extension;

import static java.util.Objects.requireNonNull;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.extension.AsobiExtension;
import dev.asobi.spring.extension.AsobiExtensions;
import dev.asobi.spring.extension.internal.RpcInterface;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.ops.AsobiOpsExtension;
import dev.asobi.spring.support.internal.ServerBeans;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.env.Environment;
import org.springframework.util.Assert;

/**
 * Binds an extension interface to the service's own client or to {@link AsobiOps}. It is public so that AOT can
 * generate its definition beside an interface that is not.
 */
public final class ExtensionFactoryBean<T> implements FactoryBean<T>, BeanFactoryAware, InitializingBean {

    private static final String OWN_CLIENT = "asobiClient";

    private final Class<T> type;

    private final String server;

    private @Nullable BeanFactory beans;

    private @Nullable T operator;

    public ExtensionFactoryBean(Class<T> type, String server) {
        this.type = type;
        this.server = server;
    }

    @Override
    public void setBeanFactory(BeanFactory beans) {
        this.beans = beans;
    }

    /** A missing client is left until the bean is asked for, since an interface may be meant only for bots. */
    @Override
    public void afterPropertiesSet() {
        if (!AnnotatedElementUtils.isAnnotated(this.type, AsobiOpsExtension.class)) {
            RpcInterface.of(this.type);
            return;
        }
        Assert.state(
                !AnnotatedElementUtils.isAnnotated(this.type, AsobiExtension.class),
                () -> this.type.getName() + " has both @AsobiExtension and @AsobiOpsExtension: split it in two");
        AsobiOps ops = server().own(AsobiOps.class);
        Assert.state(
                ops != null,
                () -> this.type.getName()
                        + server().localize(
                                        " runs operator actions, but there is no ops secret: set asobi.ops.secret"));
        this.operator = ops.extension(this.type);
    }

    @Override
    public T getObject() {
        if (this.operator != null) {
            return this.operator;
        }
        BeanFactory beans = requireNonNull(this.beans);
        AsobiClient client = (server().isDefault() && beans.containsBean(OWN_CLIENT))
                ? beans.getBean(OWN_CLIENT, AsobiClient.class)
                : server().own(AsobiClient.class);
        Assert.state(
                client != null,
                () -> server().localize(
                                "%s is injected, but the service has no player of its own to call as: set asobi.auth, or call as another client with AsobiExtensions.bind(%s.class, client)")
                        .formatted(this.type.getName(), this.type.getSimpleName()));
        Assert.state(
                !RpcInterface.of(this.type).needsSocket()
                        || beans.getBean(Environment.class)
                                .getProperty(server().localize("asobi.socket.enabled"), Boolean.class, true),
                () -> this.type.getName()
                        + server().localize(" calls over the socket, but asobi.socket.enabled is false"));
        ServerRuntime runtime = server().own(ServerRuntime.class);
        AsobiClient undecorated = (runtime != null) ? DefaultAsobiClient.unwrap(client, runtime) : null;
        return AsobiExtensions.bind(this.type, (undecorated != null) ? undecorated : client);
    }

    private ServerBeans server() {
        return requireNonNull(this.beans).getBean(ServerBeans.class).of(this.server);
    }

    @Override
    public Class<T> getObjectType() {
        return this.type;
    }
}
