package dev.asobi.spring.listener.internal;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.logging.LogText;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.ConstraintViolationException;
import jakarta.validation.Validator;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.Assert;

/** Holds a payload to its Bean Validation constraints. It is loaded only for a parameter that asks for that. */
final class PayloadValidator {

    static final String NO_VALIDATOR =
            "its payload is to be validated, but there is no Validator bean: add spring-boot-starter-validation";

    private final Validator validator;

    private final Class<?>[] groups;

    PayloadValidator(BeanFactory beans, Class<?>[] groups) {
        Validator validator = beans.getBeanProvider(Validator.class).getIfAvailable();
        Assert.notNull(validator, NO_VALIDATOR);
        this.validator = validator;
        this.groups = groups;
    }

    void validate(@Nullable Object payload) {
        Set<ConstraintViolation<?>> violations = new LinkedHashSet<>();
        collect(payload, violations);
        if (!violations.isEmpty()) {
            String all = violations.stream()
                    .map((violation) -> violation.getPropertyPath() + " " + violation.getMessage())
                    .sorted()
                    .collect(Collectors.joining("; "));
            throw new AsobiException(
                    "constraint_violation",
                    "The payload is not valid: " + LogText.of(all),
                    new ConstraintViolationException(violations));
        }
    }

    /** A validator finds no constraints on a list or a map itself, and would pass whatever it holds. */
    private void collect(@Nullable Object value, Set<ConstraintViolation<?>> violations) {
        if (value instanceof Collection<?> elements) {
            elements.forEach((element) -> collect(element, violations));
        } else if (value instanceof Map<?, ?> map) {
            collect(map.values(), violations);
        } else if (value instanceof Object[] elements) {
            collect(Arrays.asList(elements), violations);
        } else if (value != null) {
            violations.addAll(this.validator.validate(value, this.groups));
        }
    }
}
