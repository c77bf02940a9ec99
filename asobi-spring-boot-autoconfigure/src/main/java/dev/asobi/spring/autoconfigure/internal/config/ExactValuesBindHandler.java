package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.support.internal.logging.LogText;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.PropertySources;
import org.springframework.core.io.Resource;
import org.springframework.util.ClassUtils;
import org.springframework.util.NumberUtils;
import org.springframework.util.unit.DataSize;

/**
 * Refuses an {@code asobi.*} value that would not arrive as it was typed. YAML reads {@code No} as false and {@code 010}
 * as 8 before Boot knows the target's type, and Spring's conversion cuts 12.5 down to 12. Restoring the text would be no
 * better, since it would silently change a password or secret under which accounts already exist. The check follows placeholders, since a
 * {@code ${name}} gives the text of what YAML made of {@code name}.
 */
public final class ExactValuesBindHandler extends AbstractBindHandler {

    private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("asobi");

    /** A plain YAML scalar that is no text, after any anchor or tag. */
    private static final Pattern SCALAR = Pattern.compile("(?:[&!]\\S+\\s+)*([^\\s,\\]}]+)");

    private static final Pattern OCTAL_OR_BASE_60 = Pattern.compile("[-+]?0[0-9_]+|.*:.*");

    /** The types that take a number or a boolean for what it means, however it is spelt. */
    private static final List<Class<?>> NOT_TEXT =
            List.of(Number.class, Boolean.class, Enum.class, Duration.class, DataSize.class);

    private static final Pattern BOT_CONFIG = Pattern.compile("asobi[.\\[].*[.\\[]config[.\\[].*");

    private final Map<Resource, List<String>> files = new HashMap<>();

    private final PropertySources sources;

    public ExactValuesBindHandler(BindHandler parent, PropertySources sources) {
        super(parent);
        this.sources = sources;
    }

    @Override
    public @Nullable Object onSuccess(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
        ConfigurationProperty property = context.getConfigurationProperty();
        if (property != null && PREFIX.isAncestorOf(name) && property.getName().equals(name)) {
            Unchecked value = new Unchecked(result, scalarsOf(property));
            if (!value.scalars().isEmpty()
                    && target.getType().toClass() == Object.class
                    && BOT_CONFIG.matcher(name.toString()).matches()) {
                // Its type is not known until the bot asks for it.
                return super.onSuccess(name, target, context, value);
            }
            value.checkFits(name, target.getType());
        }
        return super.onSuccess(name, target, context, result);
    }

    /** Returns a value that is a number or a boolean, or else those behind its placeholders whose text has changed. */
    private List<Scalar> scalarsOf(ConfigurationProperty property) {
        if (isScalar(property.getValue())) {
            return List.of(new Scalar(property.getValue(), typedText(property.getValue(), property.getOrigin()), null));
        }
        List<Scalar> changed = new ArrayList<>();
        new PropertySourcesPlaceholdersResolver(this.sources) {
            @Override
            protected @Nullable String resolvePlaceholder(String key) {
                for (PropertySource<?> source : ExactValuesBindHandler.this.sources) {
                    Object value = source.getProperty(key);
                    if (value != null) {
                        if (isScalar(value)) {
                            changed.add(new Scalar(value, typedText(value, OriginLookup.getOrigin(source, key)), key));
                        }
                        return value.toString();
                    }
                }
                return null;
            }
        }.resolvePlaceholders(property.getValue());
        changed.removeIf(Scalar::isUnchanged);
        return changed;
    }

    private static boolean isScalar(Object value) {
        return value instanceof Number || value instanceof Boolean;
    }

    private String typedText(Object value, @Nullable Origin origin) {
        if (origin instanceof PropertySourceOrigin source) {
            origin = source.getOrigin();
        }
        if (origin instanceof TextResourceOrigin file && file.getResource() != null && file.getLocation() != null) {
            List<String> lines = this.files.computeIfAbsent(file.getResource(), ExactValuesBindHandler::lines);
            int row = file.getLocation().getLine();
            String line = (row < lines.size()) ? lines.get(row) : "";
            int[] rest = line.codePoints().skip(file.getLocation().getColumn()).toArray();
            Matcher scalar = SCALAR.matcher(new String(rest, 0, rest.length));
            if (scalar.lookingAt()) {
                return scalar.group(1);
            }
        }
        return value.toString();
    }

    private static List<String> lines(Resource file) {
        try {
            return file.getContentAsString(StandardCharsets.UTF_8)
                    .replace("\uFEFF", "")
                    .lines()
                    .toList();
        } catch (IOException ex) {
            // An origin can name a file on another machine, as those of a configuration server do.
            return List.of();
        }
    }

    /**
     * A bound value that may not be what was typed.
     *
     * @param scalars the numbers and booleans from which it was made
     */
    record Unchecked(Object value, List<Scalar> scalars) {

        void checkFits(ConfigurationPropertyName name, ResolvableType target) {
            ResolvableType element = target.isArray()
                    ? target.getComponentType()
                    : target.asCollection().getGeneric();
            Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(element.resolve(target.toClass()));
            boolean isText = NOT_TEXT.stream().noneMatch((other) -> other.isAssignableFrom(type));
            // A placeholder gives text, even where any type would do.
            this.scalars.forEach(
                    (scalar) -> scalar.checkFits(name, (scalar.placeholder() != null && isText) ? String.class : type));
        }
    }

    /**
     * A number or boolean from a property source.
     *
     * @param value what it was read as
     * @param text what was typed, as far as that is known
     * @param placeholder the key by which it was reached, if it is not the property's own value
     */
    record Scalar(Object value, String text, @Nullable String placeholder) {

        boolean isUnchanged() {
            return this.text.equals(this.value.toString());
        }

        /** The message leaves the value out, since it may be a secret. */
        void checkFits(ConfigurationPropertyName name, Class<?> type) {
            String where = (this.placeholder != null) ? " in " + LogText.of(this.placeholder) : "";
            String problem = LogText.of(name.toString()) + " would not be read as it was typed" + where + ", since ";
            if (CharSequence.class.isAssignableFrom(type) || type == Character.class) {
                check(
                        isUnchanged() && type != Character.class,
                        problem + "YAML takes it for a number or a boolean",
                        "Put it in quotes");
            } else if (this.value instanceof Number number) {
                check(!type.isEnum(), problem + "it is a number", "Give one of its values by name");
                check(
                        !OCTAL_OR_BASE_60.matcher(this.text).matches(),
                        problem + "YAML takes a leading zero for base 8 and a colon for base 60",
                        "Write a plain number, or put text in quotes");
                check(fits(number, type), problem + "it must be a whole number in its range", "Give it one");
            } else if (type == Object.class) {
                check(
                        this.text.equalsIgnoreCase(this.value.toString()),
                        problem + "YAML takes it for a boolean",
                        "Write true or false, or put text in quotes");
            }
        }

        private static boolean fits(Number number, Class<?> type) {
            if (!List.of(Byte.class, Short.class, Integer.class, Long.class, BigInteger.class)
                    .contains(type)) {
                return true;
            }
            Number whole = NumberUtils.convertNumberToTargetClass(number, type.asSubclass(Number.class));
            return Double.isFinite(number.doubleValue())
                    && new BigDecimal(number.toString()).compareTo(new BigDecimal(whole.toString())) == 0;
        }
    }
}
