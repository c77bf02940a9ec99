package dev.asobi.spring.listener.internal;

import dev.asobi.spring.auth.internal.AuthFailures;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.dispatch.Delivery;
import dev.asobi.spring.support.internal.CappedNames;
import io.micrometer.observation.Observation;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Makes an observation of each call of a listener, which lasts until its work is done.
 *
 * @param name the method, as {@code Guard.answer}
 * @param topics caps the topics that become tag values
 */
record ObservedWork(Work work, DefaultAsobiClient client, String name, CappedNames topics) implements Work {

    @Override
    public @Nullable CompletableFuture<?> begin(Delivery event, String topic) throws Throwable {
        String tag = this.topics.cap(topic);
        Observation observation = this.client
                .runner()
                .newObservation("asobi.listener.call")
                .contextualName("asobi " + tag)
                .lowCardinalityKeyValue("topic", tag)
                .lowCardinalityKeyValue("method", this.name)
                .start();
        CompletableFuture<?> result;
        try (Observation.Scope scope = observation.openScope()) {
            result = this.work.begin(event, topic);
        } catch (Throwable ex) {
            stop(observation, ex);
            throw ex;
        }
        if (result != null) {
            result.whenComplete((value, failure) -> stop(observation, failure));
        } else {
            observation.stop();
        }
        return result;
    }

    private static void stop(Observation observation, @Nullable Throwable failure) {
        if (failure != null) {
            observation.error(AuthFailures.unwrap(failure));
        }
        observation.stop();
    }
}
