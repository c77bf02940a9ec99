package dev.asobi.spring.autoconfigure;

import dev.asobi.spring.support.internal.LogText;
import java.util.stream.Collectors;
import org.apache.commons.logging.LogFactory;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;

/** Warns of misspelt properties, which Boot would ignore. It does not fail, since an application may keep its own under {@code asobi}. */
final class UnknownProperties {

    private UnknownProperties() {}

    static void warn(Environment environment) {
        try {
            Binder.get(environment)
                    .bind(
                            "asobi",
                            Bindable.of(AsobiProperties.class),
                            new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter()));
        } catch (BindException ex) {
            if (!(ex.getCause() instanceof UnboundConfigurationPropertiesException unbound)) {
                throw ex;
            }
            LogFactory.getLog(AsobiAutoConfiguration.class)
                    .warn("These properties mean nothing to Asobi and are ignored: "
                            + LogText.of(unbound.getUnboundProperties().stream()
                                    .map((property) -> property.getName().toString())
                                    .collect(Collectors.joining(", "))));
        }
    }
}
