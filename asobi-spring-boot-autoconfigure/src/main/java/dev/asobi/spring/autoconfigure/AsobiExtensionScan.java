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
 *
 * <p>If you declare a bean of the same type yourself, yours is used.
 *
 * <p>Start-up fails, and names the interface, when:
 *
 * <ul>
 *   <li>one of its methods cannot work;
 *   <li>an {@code @AsobiExtension} is injected and {@code asobi.auth} is not set, though one that you use only through
 *       {@code bind} is fine;
 *   <li>an injected interface calls over the socket and {@code asobi.socket.enabled} is false;
 *   <li>there is an {@code @AsobiOpsExtension} and no ops secret.
 * </ul>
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
