package dev.asobi.spring.world;

import dev.asobi.spring.protocol.GameEntity;
import java.util.Optional;

/**
 * The player's own entity as it will be once the server has applied the inputs sent. Implemented by the library only.
 *
 * <p>Each ack drops the inputs that it covers, and moves the starting point to the server's entity. At most 512
 * inputs are kept. They are kept by reference, so make them immutable.
 */
public interface Prediction extends AutoCloseable {

    /**
     * {@return the server's entity with the unacknowledged inputs replayed on it, or empty while there is none} The
     * step function runs in the calling thread.
     */
    Optional<GameEntity> self();

    /** {@return how many inputs {@link #self()} would replay} */
    int pending();

    /** Stops keeping inputs for this prediction. */
    @Override
    void close();
}
