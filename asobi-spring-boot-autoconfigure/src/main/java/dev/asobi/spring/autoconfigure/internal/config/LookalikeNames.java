package dev.asobi.spring.autoconfigure.internal.config;

import dev.asobi.spring.support.internal.AsobiSetupException;
import dev.asobi.spring.support.internal.logging.LogText;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Refuses two map keys that differ only in case, dashes or underscores. Boot's relaxed binding gives both the same values,
 * so one of two fleets, servers or settings would be lost.
 */
public final class LookalikeNames {

    private static final Set<String> NAMED = Set.of("fleets", "servers");

    private static final Set<String> FREE_FORM = Set.of("ctx", "config", "properties", "headers");

    private LookalikeNames() {}

    public static void check(Iterable<? extends PropertySource<?>> sources) {
        Map<Object, String> names = new HashMap<>();
        for (PropertySource<?> source : sources) {
            // An environment variable can spell a name in only one way, so it always means the same entry.
            if (source instanceof EnumerablePropertySource<?> listed
                    && !(source instanceof SystemEnvironmentPropertySource)) {
                // For each source, since one source may override a setting of another in a different spelling.
                Map<Object, String> keys = new HashMap<>();
                for (String property : listed.getPropertyNames()) {
                    if (property.startsWith("asobi.")) {
                        check(ConfigurationPropertyName.adapt(property, '.'), names, keys);
                    }
                }
            }
        }
    }

    private static void check(ConfigurationPropertyName property, Map<Object, String> names, Map<Object, String> keys) {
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
}
