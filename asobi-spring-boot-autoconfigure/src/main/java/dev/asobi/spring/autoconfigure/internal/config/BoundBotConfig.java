package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.autoconfigure.internal.config.ExactValuesBindHandler.Unchecked;
import dev.asobi.spring.fleet.internal.BotConfig;
import dev.asobi.spring.support.internal.logging.LogText;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

/**
 * Binds a {@code config} as Boot binds properties. A bot's overrides its fleet's as one property source does another, so maps merge and a list is replaced whole. Several types may share it, each reading a part.
 */
final class BoundBotConfig implements BotConfig {

    private static final Log logger = LogFactory.getLog(AsobiAutoConfiguration.class);

    /** The settings by their names as written, since the keys of a map keep their case. */
    private final Map<String, Object> values = new LinkedHashMap<>();

    private final MapConfigurationPropertySource source;

    /** The fleet's settings that this bot does not set itself, under the bot's name. */
    private final MapConfigurationPropertySource inherited = new MapConfigurationPropertySource();

    private final Map<ConfigurationPropertyName, Unchecked> unchecked = new HashMap<>();

    private final Set<ConfigurationPropertyName> read = ConcurrentHashMap.newKeySet();

    private final AtomicBoolean warned = new AtomicBoolean();

    private final String name;

    private final ConfigurationPropertyName prefix;

    /** {@code null} if this is the fleet's own. */
    private final @Nullable BoundBotConfig fleet;

    private final Supplier<List<Validator>> validators;

    /** Whether the bot has asked for its config. */
    private volatile boolean requested;

    BoundBotConfig(
            String name,
            Map<String, Object> values,
            @Nullable BoundBotConfig fleet,
            Supplier<List<Validator>> validators) {
        this.name = name;
        this.prefix = ConfigurationPropertyName.adapt(name, '.');
        this.fleet = fleet;
        this.validators = validators;
        flatten(name, values);
        this.source = new MapConfigurationPropertySource(this.values);
        if (fleet != null) {
            fleet.values.forEach((path, value) -> {
                String own = name + path.substring(fleet.name.length());
                if (this.source.getConfigurationProperty(ConfigurationPropertyName.adapt(own, '.')) == null) {
                    this.inherited.put(own, value);
                }
            });
        }
    }

    /** Returns the name that one of this config's keys has in another. */
    private ConfigurationPropertyName nameIn(BoundBotConfig other, ConfigurationPropertyName key) {
        return ConfigurationPropertyName.adapt(
                other.name + key.toString().substring(this.prefix.toString().length()), '.');
    }

    /** Undoes Boot's first binding, which made a map of each level and of each list. */
    private void flatten(String path, Object value) {
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, item) ->
                    flatten(path + (key.toString().matches("\\p{Alpha}[\\w-]*") ? "." + key : "[" + key + "]"), item));
        } else if (value instanceof Unchecked unchecked) {
            this.values.put(path, unchecked.value());
            this.unchecked.put(ConfigurationPropertyName.adapt(path, '.'), unchecked);
        } else {
            this.values.put(path, value);
        }
    }

    @Override
    public @Nullable Object as(ResolvableType type, boolean nullable) {
        if (this.source.stream().findAny().isEmpty()
                && this.inherited.stream().findAny().isEmpty()) {
            return missing(this.name, type, nullable);
        }
        List<Validator> validators = this.validators.get();
        check(
                !validators.isEmpty() || !AnnotatedElementUtils.hasAnnotation(type.toClass(), Validated.class),
                "%s is @Validated, but the application has no Validator bean".formatted(type),
                "Add spring-boot-starter-validation");
        this.requested = true;
        BindHandler handler = new ValidationBindHandler(new Reading(), validators.toArray(Validator[]::new));
        return new Binder(this.source, this.inherited).bindOrCreate(this.prefix, Bindable.of(type), handler);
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
        checkRead(this, this.source.stream());
        if (this.fleet != null) {
            checkRead(this.fleet, this.inherited.stream().filter((key) -> !isInReplacedList(key)));
        }
    }

    private boolean isInReplacedList(ConfigurationPropertyName key) {
        int size = this.prefix.getNumberOfElements();
        while (size < key.getNumberOfElements() && !key.isNumericIndex(size)) {
            size++;
        }
        ConfigurationPropertyName list = key.chop(size);
        return this.source.stream().anyMatch((own) -> list.equals(own) || list.isAncestorOf(own));
    }

    private void checkRead(BoundBotConfig owner, Stream<ConfigurationPropertyName> keys) {
        String unread = keys.filter((key) -> !this.read.contains(key))
                .map((key) -> nameIn(owner, key))
                .map(Object::toString)
                .collect(Collectors.joining(", "));
        check(
                unread.isEmpty() || !this.requested,
                "No @AsobiBotConfig type has a place for " + LogText.of(unread),
                "Correct the name, or remove it");
        // No failure, since a test or a profile may have left the bot's class out.
        if (!unread.isEmpty() && !owner.warned.getAndSet(true)) {
            logger.warn(owner.name + " is ignored, since the bot has no @AsobiBotConfig parameter");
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
            BoundBotConfig owner = ownerOf(name);
            ConfigurationPropertyName written = (owner == BoundBotConfig.this) ? name : nameIn(owner, name);
            Unchecked unchecked = owner.unchecked.get(written);
            if (unchecked != null) {
                unchecked.checkFits(written, target.getType());
            }
            return complete(name, result);
        }

        @Override
        public @Nullable Object onFailure(
                ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error)
                throws Exception {
            BoundBotConfig owner = ownerOf(name);
            if (owner != BoundBotConfig.this) {
                // Fails again, this time under the name where the wrong value is written.
                new Binder(owner.source).bind(nameIn(owner, name), target);
            }
            throw error;
        }

        private BoundBotConfig ownerOf(ConfigurationPropertyName name) {
            return (BoundBotConfig.this.inherited.getConfigurationProperty(name) != null)
                    ? Objects.requireNonNull(BoundBotConfig.this.fleet)
                    : BoundBotConfig.this;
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

    /** The config of a bot past the end of the list, in a fleet that has none. */
    record Absent(String fleet, int index) implements BotConfig {

        @Override
        public @Nullable Object as(ResolvableType type, boolean nullable) {
            return missing("%s.bots[%d].config".formatted(this.fleet, this.index), type, nullable);
        }

        @Override
        public void checkAllRead() {}
    }
}
