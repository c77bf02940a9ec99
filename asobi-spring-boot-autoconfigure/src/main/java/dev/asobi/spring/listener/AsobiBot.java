package dev.asobi.spring.listener;

import dev.asobi.spring.client.AsobiClient;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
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
 * no locks. Repeat the annotation for a class that plays several fleets.
 *
 * <p>Besides beans, its constructor may take the bot's {@link AsobiClient}, its {@link AsobiBotConfig}, and one {@code int}
 * with no annotation for the bot's index in the fleet.
 *
 * <p>A second such {@code int} fails start-up, unless it has a Kotlin default. Other Kotlin default arguments work
 * too. {@code @Async} on a method fails start-up, because the method would run at the same time as the bot's
 * others.
 *
 * <p>An instance survives reconnects, and a stop and start of the application context. It is destroyed when the
 * fleet shrinks or the application closes. Its destroy callbacks run while the socket is still open, so a bot can
 * say goodbye.
 *
 * <p>The server gives a player a new entity each time that it joins a world, so set the entity up at the top of a
 * routine or in a {@code world.joined} listener, and not just once.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Component
@Scope(ConfigurableBeanFactory.SCOPE_PROTOTYPE)
@Reflective(ListenerHints.class)
@Repeatable(AsobiBot.List.class)
public @interface AsobiBot {

    /** {@return the fleet's name under {@code asobi.fleets}, or a placeholder} */
    @AliasFor("fleet")
    String value() default "";

    /** {@return the same as {@link #value()}} */
    @AliasFor("value")
    String fleet() default "";

    /** {@return the name under {@code asobi.servers} of the server whose fleet it is, or a placeholder} By default, the default server. */
    String server() default "";

    /** Holds the annotations of a class that plays several fleets. */
    @Target(ElementType.TYPE)
    @Retention(RetentionPolicy.RUNTIME)
    @Documented
    @Component
    @Scope(ConfigurableBeanFactory.SCOPE_PROTOTYPE)
    @Reflective(ListenerHints.class)
    @interface List {

        /** {@return the annotations} */
        AsobiBot[] value();
    }
}
