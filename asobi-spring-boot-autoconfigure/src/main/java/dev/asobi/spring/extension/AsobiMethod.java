package dev.asobi.spring.extension;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Names the extension's method that a method of an {@link AsobiExtension} interface calls. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface AsobiMethod {

    /** {@return the name, without the extension's prefix} */
    String value();
}
