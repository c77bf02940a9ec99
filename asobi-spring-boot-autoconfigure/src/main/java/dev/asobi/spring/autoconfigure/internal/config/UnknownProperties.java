package dev.asobi.spring.autoconfigure.internal.config;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiLoadProperties;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.support.internal.logging.LogText;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;

/** Warns of properties that are ignored, and so are probably misspelt. */
public final class UnknownProperties {

    private static final Log logger = LogFactory.getLog(AsobiAutoConfiguration.class);

    private UnknownProperties() {}

    public static void warn(Environment environment) {
        BindHandler handler = new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter());
        try {
            Binder.get(environment).bind("asobi", Bindable.of(AsobiProperties.class), handler);
        } catch (BindException ex) {
            if (!(ex.getCause() instanceof UnboundConfigurationPropertiesException unbound)) {
                throw ex;
            }
            String names = unbound.getUnboundProperties().stream()
                    .map((property) -> property.getName().toString())
                    .filter((name) -> !name.startsWith(AsobiLoadProperties.PREFIX + "."))
                    .filter((name) -> !name.startsWith("asobi.embedded."))
                    .collect(Collectors.joining(", "));
            // No failure, since an application may keep properties of its own under this prefix.
            if (!names.isEmpty()) {
                logger.warn("These properties mean nothing to Asobi and are ignored: " + LogText.of(names));
            }
        }
    }
}
