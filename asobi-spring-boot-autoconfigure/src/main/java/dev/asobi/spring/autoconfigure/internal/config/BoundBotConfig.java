package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.autoconfigure.internal.config.InvalidAsobiPropertiesException.check;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.autoconfigure.internal.config.ExactValuesBindHandler.Scalar;
import dev.asobi.spring.fleet.internal.BotConfig;
import dev.asobi.spring.support.internal.logging.LogText;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.validation.ValidationBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.core.Nullness;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.validation.Validator;
import org.springframework.validation.annotation.Validated;

/** Binds one bot's {@code config} as Boot binds properties. Several types may share it, each reading a part. */
final class BoundBotConfig implements BotConfig {

    private static final Log logger = LogFactory.getLog(AsobiAutoConfiguration.class);

    private final MapConfigurationPropertySource source = new MapConfigurationPropertySource();

    private final Map<ConfigurationPropertyName, Scalar> scalars = new HashMap<>();

    private final Set<ConfigurationPropertyName> read = ConcurrentHashMap.newKeySet();

    private final AtomicBoolean warned = new AtomicBoolean();

    private final String name;

    private final Supplier<List<Validator>> validators;

    private volatile boolean taken;

    BoundBotConfig(String name, Map<String, Object> values, Supplier<List<Validator>> validators) {
        this.name = name;
        this.validators = validators;
        flatten(name, values);
    }

    /** Undoes Boot's first binding, which made a map of each level and of each list. */
    private void flatten(String path, Object value) {
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, item) ->
                    flatten(path + (key.toString().matches("\\p{Alpha}[\\w-]*") ? "." + key : "[" + key + "]"), item));
        } else if (value instanceof Scalar scalar) {
            this.source.put(path, scalar.value());
            this.scalars.put(ConfigurationPropertyName.adapt(path, '.'), scalar);
        } else {
            this.source.put(path, value);
        }
    }

    @Override
    public @Nullable Object as(ResolvableType type, boolean nullable) {
        if (this.source.stream().findAny().isEmpty()) {
            return missing(this.name, type, nullable);
        }
        List<Validator> validators = this.validators.get();
        check(
                !validators.isEmpty() || !AnnotatedElementUtils.hasAnnotation(type.toClass(), Validated.class),
                "%s is @Validated, but the application has no Validator bean".formatted(type),
                "Add spring-boot-starter-validation");
        this.taken = true;
        BindHandler handler = new ValidationBindHandler(new Reading(), validators.toArray(Validator[]::new));
        return new Binder(this.source)
                .bindOrCreate(ConfigurationPropertyName.adapt(this.name, '.'), Bindable.of(type), handler);
    }

    private static @Nullable Object missing(String name, ResolvableType type, boolean nullable) {
        check(
                nullable,
                "%s is not set, and the bot takes a %s with @AsobiBotConfig".formatted(name, type),
                "Set it, or make that parameter @Nullable");
        return null;
    }

    @Override
    public void checkAllRead() {
        String unread = this.source.stream()
                .filter((key) -> !this.read.contains(key))
                .map(Object::toString)
                .collect(Collectors.joining(", "));
        check(
                unread.isEmpty() || !this.taken,
                "No @AsobiBotConfig type has a place for " + LogText.of(unread),
                "Correct the name, or remove it");
        // No failure, since a test or a profile may have left the bot's class out.
        if (!unread.isEmpty() && !this.warned.getAndSet(true)) {
            logger.warn(this.name + " is ignored, since the bot has no @AsobiBotConfig parameter");
        }
    }

    /** Notes what is read, and refuses a changed value, or a record that lacks a component which must not be null. */
    private final class Reading extends AbstractBindHandler {

        @Override
        public Object onSuccess(
                ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
            ConfigurationProperty property = context.getConfigurationProperty();
            if (property != null) {
                BoundBotConfig.this.read.add(property.getName());
            }
            Scalar scalar = BoundBotConfig.this.scalars.get(name);
            if (scalar != null) {
                scalar.checkFits(name, target.getType());
            }
            return complete(name, result);
        }

        @Override
        public Object onCreate(ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
            return complete(name, result);
        }

        private static Object complete(ConfigurationPropertyName name, Object value) {
            if (value instanceof Record) {
                for (RecordComponent component : value.getClass().getRecordComponents()) {
                    Method accessor = component.getAccessor();
                    ReflectionUtils.makeAccessible(accessor);
                    check(
                            Nullness.forMethodReturnType(accessor) != Nullness.NON_NULL
                                    || ReflectionUtils.invokeMethod(accessor, value) != null,
                            "%s lacks '%s'".formatted(name, DataObjectPropertyName.toDashedForm(component.getName())),
                            "Set it, or make it @Nullable or give it a @DefaultValue in "
                                    + value.getClass().getSimpleName());
                }
            }
            return value;
        }
    }

    /** The config of a bot past the end of its fleet's list. */
    record Absent(String fleet, int index) implements BotConfig {

        @Override
        public @Nullable Object as(ResolvableType type, boolean nullable) {
            return missing("%s.bots[%d].config".formatted(this.fleet, this.index), type, nullable);
        }

        @Override
        public void checkAllRead() {}
    }
}
