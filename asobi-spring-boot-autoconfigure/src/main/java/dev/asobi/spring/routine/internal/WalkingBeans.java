package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.routine.Locomotion;
import dev.asobi.spring.support.internal.ClientGroup;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.util.Assert;

/** Chooses among the beans of a type that walking uses, for a fleet or for the service's own client. */
record WalkingBeans(ListableBeanFactory beans, String fleet) {

    static WalkingBeans of(DefaultAsobiClient client) {
        ClientGroup group = client.runner().group();
        return new WalkingBeans(client.runner().runtime().beans().factory(), group.isFleet() ? group.name() : "");
    }

    /** Returns the bean whose name or qualifier is the fleet's name, or else the only or the primary one. */
    <T> @Nullable T find(Class<T> type) {
        Collection<T> named = this.fleet.isEmpty()
                ? List.of()
                : BeanFactoryAnnotationUtils.qualifiedBeansOfType(this.beans, type, this.fleet)
                        .values();
        return (named.size() == 1)
                ? named.iterator().next()
                : this.beans.getBeanProvider(type).getIfUnique();
    }

    /** Returns the locomotion. It is looked for at the first walk, since a routine that never walks needs none. */
    Locomotion requireLocomotion() {
        Locomotion found = find(Locomotion.class);
        if (found == null) {
            requireNone(Locomotion.class);
            throw new IllegalStateException(
                    "moveTo and follow need a Locomotion bean, which says how to take a step in your game");
        }
        return found;
    }

    /** Fails if {@link #find} gave nothing because there are several. */
    void requireNone(Class<?> type) {
        List<String> names = List.of(this.beans.getBeanNamesForType(type));
        Assert.state(
                names.isEmpty(),
                () -> "Cannot choose among the %s beans %s: make one @Primary%s"
                        .formatted(
                                type.getSimpleName(),
                                names,
                                this.fleet.isEmpty() ? "" : ", or give one @Qualifier(\"" + this.fleet + "\")"));
    }
}
