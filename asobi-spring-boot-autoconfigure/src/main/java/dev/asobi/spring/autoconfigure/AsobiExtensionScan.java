package dev.asobi.spring.autoconfigure;

import dev.asobi.spring.extension.AsobiExtension;
import dev.asobi.spring.ops.AsobiOpsExtension;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes beans of {@link AsobiExtension} and {@link AsobiOpsExtension} interfaces that lie outside the application's
 * packages, which are always scanned. With no attribute, it scans the package of the annotated configuration class.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface AsobiExtensionScan {

    /** {@return packages to scan, with their sub-packages} */
    String[] basePackages() default {};

    /** {@return single interfaces} */
    Class<?>[] types() default {};
}
