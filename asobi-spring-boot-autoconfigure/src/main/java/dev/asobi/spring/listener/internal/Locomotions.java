package dev.asobi.spring.listener.internal;

import dev.asobi.spring.routine.Locomotion;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.util.Assert;
import org.springframework.util.function.SingletonSupplier;

/** Finds the {@link Locomotion} of a fleet when it first walks, since a routine that never does needs none. */
final class Locomotions {

    private Locomotions() {}

    /** Takes an empty name for the service's own client. */
    static Supplier<Locomotion> of(ListableBeanFactory beans, String fleet) {
        return SingletonSupplier.of(() -> find(beans, fleet));
    }

    private static Locomotion find(ListableBeanFactory beans, String fleet) {
        Collection<Locomotion> named = fleet.isEmpty()
                ? List.of()
                : BeanFactoryAnnotationUtils.qualifiedBeansOfType(beans, Locomotion.class, fleet)
                        .values();
        Locomotion found = (named.size() == 1)
                ? named.iterator().next()
                : beans.getBeanProvider(Locomotion.class).getIfUnique();
        Assert.state(found != null, () -> {
            List<String> names = List.of(beans.getBeanNamesForType(Locomotion.class));
            return names.isEmpty()
                    ? "moveTo and follow need a Locomotion bean, which says how to take a step in your game"
                    : "Cannot choose among the Locomotion beans %s: make one @Primary%s"
                            .formatted(names, fleet.isEmpty() ? "" : ", or give one @Qualifier(\"" + fleet + "\")");
        });
        return found;
    }
}
