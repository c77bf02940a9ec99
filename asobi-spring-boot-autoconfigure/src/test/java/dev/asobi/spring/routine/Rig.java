package dev.asobi.spring.routine;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.StringUtils;

/** An application whose own client runs a test's routines, with what they note and what fails in them. */
final class Rig {

    final List<Object> notes = new CopyOnWriteArrayList<>();

    final List<Throwable> failures = new CopyOnWriteArrayList<>();

    final List<String> failedTopics = new CopyOnWriteArrayList<>();

    private final List<Object> beans = new ArrayList<>();

    private final Clients clients;

    private @Nullable ConfigurableApplicationContext context;

    Rig(Clients clients) {
        this.clients = clients;
        with((AsobiErrorHandler) (client, topic, failure) -> {
            this.failedTopics.add(topic);
            this.failures.add(failure);
        });
    }

    Rig with(Object bean) {
        this.beans.add(bean);
        return this;
    }

    Rig routine(BiConsumer<Routine, AsobiClient> body) {
        return with(new Script(body));
    }

    /** Starts the application, and waits until its client is ready. */
    AsobiClient start(String... properties) {
        this.context = this.clients.startWith(
                this.beans, StringUtils.concatenateStringArrays(Clients.newPlayer(), properties));
        AsobiClient client = this.context.getBean(AsobiClient.class);
        until(() -> client.status().ready());
        return client;
    }

    ConfigurableApplicationContext context() {
        return this.context;
    }

    void note(Object note) {
        this.notes.add(note);
    }

    void untilNotes(int count) {
        until(() -> this.notes.size() >= count);
    }

    void until(BooleanSupplier condition) {
        this.clients.within(120, condition);
    }

    void pass(long millis) {
        server().advance(Duration.ofMillis(millis));
    }

    /** Runs some steps, and returns the milliseconds that they took. */
    long timed(Runnable steps) {
        Instant start = server().clock().instant();
        steps.run();
        return Duration.between(start, server().clock().instant()).toMillis();
    }

    EmbeddedAsobiServer server() {
        return this.clients.server();
    }

    static final class Script {

        private final BiConsumer<Routine, AsobiClient> body;

        Script(BiConsumer<Routine, AsobiClient> body) {
            this.body = body;
        }

        @AsobiRoutine
        void play(Routine r, AsobiClient me) {
            this.body.accept(r, me);
        }
    }
}
