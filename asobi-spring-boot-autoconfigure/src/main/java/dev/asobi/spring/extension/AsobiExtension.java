package dev.asobi.spring.extension;

import dev.asobi.spring.protocol.AsobiRpcException;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.concurrent.CompletableFuture;

/**
 * Marks an interface whose methods call a server extension as a player.
 *
 * <p>A method calls the extension's method of the same name in snake_case, unless {@link AsobiMethod} names another.
 * It takes either one object, which is the parameters, or named parameters, of which a null one is left out. It
 * returns the result, {@code void}, or a {@link CompletableFuture} of either. A refusal is an
 * {@link AsobiRpcException}. In Kotlin it may be a suspending function.
 *
 * <p>A default method runs as you wrote it. The server's result is always a JSON object, so a method that returns a
 * number, string or list fails at start-up. So does a reactive type such as {@code Mono}. Over HTTP, each interface
 * can have 100,000 unanswered futures before the next fails with {@code too_many_requests}.
 *
 * <p>The server must have the extension installed. The older published image, {@code ghcr.io/widgrensit/asobi_lua}, has
 * no extensions. According to Asobi's guide, its successor {@code ghcr.io/widgrensit/asobi} includes first-party
 * extensions such as quests. The starter has not been run against either image.
 *
 * @see AsobiExtensions#bind
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface AsobiExtension {

    /** {@return the extension's name, which prefixes each method's} */
    String value();

    /** {@return the name under {@code asobi.servers} of the server that the interface's bean calls, or a placeholder} */
    String server() default "";

    /** {@return how calls travel} */
    Transport transport() default Transport.HTTP;

    /** How a call reaches the server. */
    enum Transport {
        /** In a request of its own. */
        HTTP,
        /** On the client's socket, in order with its other frames, all of which a slow method holds up. */
        SOCKET
    }
}
