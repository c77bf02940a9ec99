package dev.asobi.spring.listener.internal;

import static java.util.Objects.requireNonNull;

import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.dispatch.Delivery;
import dev.asobi.spring.client.internal.dispatch.Listener;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.routine.internal.RoutineBody;
import dev.asobi.spring.support.internal.concurrent.Futures;
import io.micrometer.observation.Observation;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/**
 * Calls one method for one client.
 *
 * @param configs the bot's config at each position that takes it, if any does
 */
record Invocation(
        BeanMethod target,
        DefaultAsobiClient client,
        Supplier<Object> bean,
        @Nullable Object @Nullable [] configs) implements Listener.Handler, RoutineBody {

    /** Returns the handler of a method that is no routine. */
    Listener.Handler handler() {
        return (this.target.returnStyle == ReturnStyle.RETURNS) ? this : new UnfinishedCalls(this);
    }

    @Override
    public Method method() {
        return this.target.method;
    }

    @Override
    public void handle(Delivery delivery, String topic) throws Throwable {
        run(null, delivery, topic);
    }

    @Override
    public void run(@Nullable Routine routine, @Nullable Delivery event, String topic) throws Throwable {
        if (event != null && this.target instanceof ListenerMethod listener && listener.isObserved()) {
            begin(routine, event, topic);
            return;
        }
        Object bean = this.bean.get();
        @Nullable Object[] values = values(routine, event, topic);
        if (this.target.needsDefaults(values)) {
            this.target.invoke(bean, values);
        } else {
            // Directly, since a parked routine keeps every frame of its stack on the heap.
            this.target.invocableOn(bean.getClass()).invoke(bean, values);
        }
    }

    /** Calls the method, and returns the work that it has left to finish, if any. An observation lasts until that is done. */
    @Nullable
    CompletableFuture<?> begin(@Nullable Routine routine, Delivery event, String topic) throws Throwable {
        Observation observation =
                (this.target instanceof ListenerMethod listener) ? listener.startObservation(this.client, topic) : null;
        if (observation == null) {
            return call(routine, event, topic);
        }
        CompletableFuture<?> result;
        try (Observation.Scope scope = observation.openScope()) {
            result = call(routine, event, topic);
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
            observation.error(Futures.unwrap(failure));
        }
        observation.stop();
    }

    private @Nullable CompletableFuture<?> call(@Nullable Routine routine, Delivery event, String topic)
            throws Throwable {
        Object bean = this.bean.get();
        @Nullable Object[] values = values(routine, event, topic);
        if (this.target.returnStyle == ReturnStyle.SUSPENDS) {
            return LaneDispatcher.launch(
                    this.client,
                    (continuation) -> this.target.invoke(bean, ObjectUtils.addObjectToArray(values, continuation)));
        }
        return this.target.returnStyle.workOf(this.target.invoke(bean, values));
    }

    private @Nullable Object[] values(@Nullable Routine routine, @Nullable Delivery event, String topic) {
        List<Argument> arguments = this.target.arguments;
        @Nullable Object[] values = new Object[arguments.size()];
        for (int i = 0; i < values.length; i++) {
            Argument argument = arguments.get(i);
            values[i] = switch (argument.source()) {
                case CLIENT -> this.client;
                case CONFIG -> (this.configs != null) ? this.configs[i] : null;
                case ROUTINE -> routine;
                case DEFAULT -> null;
                case VIEW, FRAME, PAYLOAD ->
                    argument.nullable()
                            ? requireNonNull(event).argument(argument.type(), topic)
                            : requireNonNull(event).<Object>require(argument.type(), topic);
            };
        }
        if (this.target instanceof ListenerMethod listener) {
            listener.validate(values);
        }
        return values;
    }
}
