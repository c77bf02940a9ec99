package dev.asobi.spring.listener;

import dev.asobi.spring.client.AsobiClient;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.context.annotation.Scope;
import org.springframework.core.annotation.AliasFor;
import org.springframework.stereotype.Component;

/**
 * Marks a component of which each bot of a fleet gets its own instance. Its {@link AsobiRoutine},
 * {@link AsobiListener} and {@link AsobiScheduled} methods and its destroy callbacks run on that bot's lane, so it needs
 * no locks.
 *
 * <p>Besides beans, its constructor may take the bot's {@link AsobiClient}, its {@link AsobiBotConfig}, and one {@code int}
 * with no annotation for the bot's index in the fleet.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Component
@Scope(ConfigurableBeanFactory.SCOPE_PROTOTYPE)
@Reflective(ListenerHints.class)
public @interface AsobiBot {

    /** {@return the fleet's name under {@code asobi.fleets}, or a placeholder} */
    @AliasFor("fleet")
    String value() default "";

    /** {@return the same as {@link #value()}} */
    @AliasFor("value")
    String fleet() default "";
}
