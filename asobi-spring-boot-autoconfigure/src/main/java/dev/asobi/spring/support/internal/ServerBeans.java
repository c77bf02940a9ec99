package dev.asobi.spring.support.internal;

import dev.asobi.spring.support.internal.logging.LogText;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.util.Assert;

/**
 * The application's beans as one server sees them. A bean whose qualifier is a server's name is that server's alone. One
 * with no such qualifier is the default server's, and is shared only where it can hold no address or credential.
 *
 * @param others the names of the further servers
 */
public record ServerBeans(ListableBeanFactory factory, String server, Set<String> others) {

    public static final String DEFAULT = "default";

    /** Returns the view of a server, where an empty name means the default one. */
    public ServerBeans of(String name) {
        String server = name.isEmpty() ? DEFAULT : name;
        Assert.isTrue(
                server.equals(DEFAULT) || this.others.contains(server),
                () -> "there is no server '%s' under asobi.servers, which has %s"
                        .formatted(LogText.of(server), this.others));
        return new ServerBeans(this.factory, server, this.others);
    }

    /** Returns the view of every server, the default one first. */
    public List<ServerBeans> each() {
        return Stream.concat(Stream.of(DEFAULT), this.others.stream())
                .map(this::of)
                .toList();
    }

    /** Returns what this server's lines in the log begin with, which is nothing if it is the only one. */
    public String logPrefix() {
        return this.others.isEmpty() ? "" : "[" + this.server + "] ";
    }

    public boolean isDefault() {
        return this.server.equals(DEFAULT);
    }

    /** Rewrites the properties that a text names under {@code asobi} as this server's. */
    public String localize(String text) {
        return isDefault()
                ? text
                : text.replaceAll("(?<![\\w./-])asobi\\.(?!servers\\b)", "asobi.servers." + this.server + ".");
    }

    /** Says whether the server has a bean of its own, without creating any. */
    public boolean hasOwn(Class<?> type) {
        return !ownNames(type).isEmpty();
    }

    /** Says whether {@link #shared} would find a bean, without creating any. */
    public boolean hasShared(Class<?> type) {
        return !names(type, true, false).isEmpty();
    }

    /** Returns the names of the server's own beans, without creating any. */
    public List<String> ownNames(Class<?> type) {
        return names(type, isDefault(), false);
    }

    public <T> @Nullable T own(Class<T> type) {
        return one(type, isDefault());
    }

    /** Returns a part that every server has. */
    public <T> T require(Class<T> type) {
        return Objects.requireNonNull(own(type));
    }

    public <T> List<T> allOwn(Class<T> type) {
        return ordered(type, names(type, isDefault(), true));
    }

    /** Returns the server's own bean, or else one that is no server's. */
    public <T> @Nullable T shared(Class<T> type) {
        return one(type, names(type, false, true).isEmpty());
    }

    public <T> List<T> allShared(Class<T> type) {
        return ordered(type, names(type, true, true));
    }

    private <T> @Nullable T one(Class<T> type, boolean withUnowned) {
        if (this.others.isEmpty()) {
            return this.factory.getBeanProvider(type).getIfAvailable();
        }
        List<String> names = names(type, withUnowned, true);
        List<T> found = ordered(type, names);
        if (found.size() <= 1) {
            return found.isEmpty() ? null : found.get(0);
        }
        T primary = this.factory.getBeanProvider(type).getIfUnique();
        if (!found.contains(primary)) {
            throw new NoUniqueBeanDefinitionException(type, names);
        }
        return primary;
    }

    private <T> List<T> ordered(Class<T> type, List<String> names) {
        if (this.others.isEmpty()) {
            return this.factory.getBeanProvider(type).orderedStream().toList();
        }
        // Another server's bean is not created here, since it may itself depend on this server.
        return names.stream()
                .sorted(Comparator.comparingInt(this::orderOf))
                .map(this.factory::getBean)
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    private int orderOf(String name) {
        if (this.factory.getBean(name) instanceof Ordered ordered) {
            return ordered.getOrder();
        }
        Order order = this.factory.findAnnotationOnBean(name, Order.class);
        return (order != null) ? order.value() : Ordered.LOWEST_PRECEDENCE;
    }

    private List<String> names(Class<?> type, boolean withUnowned, boolean eager) {
        return Stream.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(this.factory, type, true, eager))
                .filter((name) -> this.others.isEmpty()
                        || isQualified(name, this.server::equals)
                        || (withUnowned
                                && !isQualified(name, (other) -> other.equals(DEFAULT) || this.others.contains(other))))
                .toList();
    }

    private boolean isQualified(String name, Predicate<String> qualifier) {
        return BeanFactoryAnnotationUtils.isQualifierMatch(qualifier, name, this.factory);
    }
}
