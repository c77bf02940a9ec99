package dev.asobi.spring.http.internal.wire;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Sends a parameter as a field of the JSON body, under its snake_case name. A null is left out, and {@link Changes}
 * are sent as fields of their own.
 */
@Target(ElementType.PARAMETER)
@Retention(RetentionPolicy.RUNTIME)
public @interface BodyField {

    /** Whether the server puts the value straight into its database: see {@link StoredValues}. */
    boolean stored() default false;
}
