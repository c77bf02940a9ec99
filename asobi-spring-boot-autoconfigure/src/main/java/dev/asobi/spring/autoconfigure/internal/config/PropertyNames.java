package dev.asobi.spring.autoconfigure.internal.config;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiLoadProperties;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.support.internal.AsobiSetupException;
import dev.asobi.spring.support.internal.logging.LogText;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Deals with the names under {@code asobi} that Spring Boot would ignore, confuse or bind twice. */
public final class PropertyNames {

    private static final Set<String> NAMED = Set.of("fleets", "servers");

    private static final Set<String> FREE_FORM = Set.of("ctx", "config", "properties", "headers");

    private static final Log logger = LogFactory.getLog(AsobiAutoConfiguration.class);

    private PropertyNames() {}

    /**
     * Refuses two map keys that differ only in case, dashes or underscores. Boot's relaxed binding gives both the same values,
     * so one of two fleets, servers or settings would be lost.
     */
    public static void refuseLookalikes(Iterable<? extends PropertySource<?>> sources) {
        Map<Object, String> names = new HashMap<>();
        for (PropertySource<?> source : sources) {
            // An environment variable can spell a name in only one way, so it always means the same entry.
            if (source instanceof EnumerablePropertySource<?> listed
                    && !(source instanceof SystemEnvironmentPropertySource)) {
                // For each source, since one source may override a setting of another in a different spelling.
                Map<Object, String> keys = new HashMap<>();
                for (String property : listed.getPropertyNames()) {
                    if (property.startsWith("asobi.")) {
                        checkSpelling(ConfigurationPropertyName.adapt(property, '.'), names, keys);
                    }
                }
            }
        }
    }

    private static void checkSpelling(
            ConfigurationPropertyName property, Map<Object, String> names, Map<Object, String> keys) {
        String path = "asobi";
        boolean freeForm = false;
        for (int i = 1; i < property.getNumberOfElements(); i++) {
            String parent = property.getElement(i - 1, Form.UNIFORM);
            String element = property.getElement(i, Form.ORIGINAL);
            path += property.isNumericIndex(i) ? "[" + element + "]" : "." + element;
            freeForm |= FREE_FORM.contains(parent);
            if (freeForm) {
                checkSameSpelling(keys, property.chop(i + 1), path);
            } else if (NAMED.contains(parent)) {
                checkSameSpelling(
                        names, property.chop(i).toString() + "." + property.getElement(i, Form.UNIFORM), path);
            }
        }
    }

    private static void checkSameSpelling(Map<Object, String> seen, Object key, String path) {
        String other = seen.putIfAbsent(key, path);
        if (other != null && !other.equals(path)) {
            throw new AsobiSetupException(
                    "Spring Boot cannot tell %s from %s, since it ignores case, dashes and underscores"
                            .formatted(LogText.of(other), LogText.of(path)),
                    "Rename one of them, or spell both alike if they are meant to be one");
        }
    }

    /** Warns of properties that are ignored, and so are probably misspelt. */
    public static void warnOfUnknown(Environment environment) {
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

    /**
     * Leaves out the second spelling of a fleet or a server. An environment variable for {@code big-wolves} is read as {@code bigwolves},
     * and Boot binds both keys to the same settings, which would double the bots.
     */
    public static <T> Map<String, T> distinct(Map<String, T> entries) {
        Map<String, T> distinct = new LinkedHashMap<>(entries);
        for (String name : entries.keySet()) {
            String fromEnvironment = name.replaceAll("[-_]", "").toLowerCase(Locale.ROOT);
            if (!fromEnvironment.equals(name)) {
                distinct.remove(fromEnvironment);
            }
        }
        return distinct;
    }
}
