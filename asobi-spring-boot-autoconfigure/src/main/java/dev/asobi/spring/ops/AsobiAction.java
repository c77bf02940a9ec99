package dev.asobi.spring.ops;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.web.bind.annotation.RequestMethod;

/** Says how the extension declares the action that a method of an {@link AsobiOpsExtension} interface runs. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface AsobiAction {

    /** {@return the action's name, by default the method's in snake_case} */
    String value() default "";

    /** {@return GET, whose parameters go in the query, or POST, PUT or DELETE} */
    RequestMethod method() default RequestMethod.POST;
}
