package dev.asobi.spring.client;

/** A listener that can be removed. */
public interface Subscription extends AutoCloseable {

    /** Stops listening. A call already under way on the lane finishes. */
    @Override
    void close();
}
