package dev.asobi.spring.autoconfigure.internal.diagnostics;

import dev.asobi.spring.autoconfigure.internal.config.PropertyValues;
import java.util.regex.Pattern;
import org.springframework.boot.actuate.endpoint.SanitizableData;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;

/**
 * Hides our secrets, and the values that others stand in: the JVM's command line, {@code JAVA_TOOL_OPTIONS} and their
 * like. Those are hidden whole, since nothing shows where a secret with a space in it ends.
 */
public final class SecretSanitizer implements SanitizingFunction {

    private static final Pattern ASSIGNED_NAME = Pattern.compile("(asobi[._][^\\s=]+)=", Pattern.CASE_INSENSITIVE);

    /** Properties as JSON can be nested in any way, so it is enough that some are ours. */
    private static final Pattern OUR_JSON =
            Pattern.compile("spring[._]application[._]json=.*asobi", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    @Override
    public SanitizableData apply(SanitizableData data) {
        boolean secret = PropertyValues.isSecret(data.getKey())
                || (data.getValue() instanceof String text && holdsSecret(data.getKey(), text));
        return secret ? data.withSanitizedValue() : data;
    }

    private static boolean holdsSecret(String key, String text) {
        return ASSIGNED_NAME.matcher(text).results().anyMatch((name) -> PropertyValues.isSecret(name.group(1)))
                || OUR_JSON.matcher(key + "=" + text).find();
    }
}
