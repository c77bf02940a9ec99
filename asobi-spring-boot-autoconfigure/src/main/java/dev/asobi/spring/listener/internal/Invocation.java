package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.dispatch.Delivery;
import dev.asobi.spring.client.internal.dispatch.Listener;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.routine.internal.RoutineBody;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/**
 * Calls one method for one client.
 *
 * @param options {@code null} unless the method is a listener
 * @param configs the bot's config at each position that takes it, if any does
 */
record Invocation(
        Signature signature,
        @Nullable ListenerOptions options,
        DefaultAsobiClient client,
        Supplier<Object> bean,
        @Nullable Object @Nullable [] configs)
        implements Listener.Handler, RoutineBody {

    /** Returns the handler of a method that is no routine. */
    Listener.Handler handler() {
        ReturnStyle ending = this.signature.ending();
        return (ending == ReturnStyle.RETURNS)
                ? this
                : new UnfinishedCalls(this.client, method(), observed(this::begin), ending == ReturnStyle.SUSPENDS);
    }

    @Override
    public Method method() {
        return this.signature.method();
    }

    @Override
    public void handle(Delivery delivery, String topic) throws Throwable {
        run(null, delivery, topic);
    }

    @Override
    public void run(@Nullable Routine routine, @Nullable Delivery event, String topic) throws Throwable {
        if (event != null && this.options != null && this.options.isObserved()) {
            runObserved(routine, event, topic);
            return;
        }
        Object bean = this.bean.get();
        @Nullable Object[] values = values(routine, event, topic);
        if (this.signature.needsDefaults(values)) {
            this.signature.invoke(bean, values);
        } else {
            // Directly, since a parked routine keeps every frame of its stack on the heap.
            this.signature.invocableOn(bean.getClass()).invoke(bean, values);
        }
    }

    private void runObserved(@Nullable Routine routine, Delivery event, String topic) throws Throwable {
        Work work = (delivery, heardAs) -> {
            this.signature.invoke(this.bean.get(), values(routine, delivery, heardAs));
            return null;
        };
        observed(work).begin(event, topic);
    }

    private @Nullable CompletableFuture<?> begin(Delivery event, String topic) throws Throwable {
        Object bean = this.bean.get();
        @Nullable Object[] values = values(null, event, topic);
        if (this.signature.ending() == ReturnStyle.SUSPENDS) {
            return LaneDispatcher.launch(
                    this.client,
                    (continuation) -> this.signature.invoke(bean, ObjectUtils.addObjectToArray(values, continuation)));
        }
        return this.signature.ending().workOf(this.signature.invoke(bean, values));
    }

    private Work observed(Work work) {
        return (this.options != null) ? this.options.observed(work, this.client) : work;
    }

    private @Nullable Object[] values(@Nullable Routine routine, @Nullable Delivery event, String topic) {
        List<Argument> arguments = this.signature.arguments();
        @Nullable Object[] values = new Object[arguments.size()];
        for (int i = 0; i < values.length; i++) {
            Object config = (this.configs != null) ? this.configs[i] : null;
            values[i] = arguments.get(i).value(this.client, config, routine, event, topic);
        }
        if (this.options != null) {
            this.options.validate(values);
        }
        return values;
    }
}
