package dev.asobi.spring.protocol;

import org.jspecify.annotations.Nullable;

/** One message from the server. Immutable, and implemented by the library only. */
public interface AsobiFrame {

    /** {@return the type, such as {@code world.tick}} */
    String type();

    /** {@return the id of the request that this answers, or {@code null} for a push} */
    @Nullable
    String cid();

    /** {@return the payload, an empty object if there was none} */
    GameData payload();

    /**
     * {@return whether a process that has since crashed may have handled this event} A standby that takes over handles
     * the events that it heard after the other's last sign of life.
     */
    boolean redelivered();
}
