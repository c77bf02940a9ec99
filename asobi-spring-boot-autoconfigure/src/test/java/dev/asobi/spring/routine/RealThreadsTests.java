package dev.asobi.spring.routine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.support.internal.concurrent.Workers;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Routines on real sockets and threads, where nothing else keeps two of them from running at once. */
class RealThreadsTests {

    private static final int ROUNDS = 300;

    @RegisterExtension
    final Clients clients = new Clients();

    private final Rig rig = new Rig(this.clients);

    private int count;

    private void countSlowly() {
        int before = this.count;
        Thread.yield();
        this.count = before + 1;
    }

    @Test
    void routinesAndListenersShareAPlainField() {
        for (int i = 0; i < 3; i++) {
            this.rig.routine((r, me) -> {
                for (int round = 0; round < ROUNDS; round++) {
                    switch (round % 3) {
                        case 0 -> r.sleep(Duration.ZERO);
                        case 1 -> r.call(Thread::yield);
                        default -> r.await(CompletableFuture.completedFuture(round));
                    }
                    countSlowly();
                }
            });
        }
        this.rig.routine((r, me) -> {
            me.on("knock", Map.class, (knock) -> countSlowly());
            this.rig.note("listening");
            r.until(() -> this.count == 4 * ROUNDS);
            this.rig.note("all counted");
            try {
                r.sleep(Duration.ofDays(1));
            } finally {
                this.rig.note("cancelled");
            }
        });
        AsobiClient me = this.rig.start("asobi.join.world=meadow");
        this.rig.untilNotes(1);
        for (int i = 0; i < ROUNDS; i++) {
            this.rig.server().push(me.playerId(), "knock", Map.of());
        }
        this.rig.untilNotes(2);
        this.rig.context().close();

        assertThat(this.rig.notes).containsExactly("listening", "all counted", "cancelled");
        assertThat(this.rig.failures).isEmpty();
    }

    @Test
    @EnabledForJreRange(max = JRE.JAVA_20)
    @Tag("slow")
    void aRoutineThatFindsNoThreadIsReportedAndStartsLater() {
        DefaultAsobiClient me = (DefaultAsobiClient)
                this.rig.routine((r, self) -> this.rig.note("started")).start();
        CompletableFuture<Void> release = new CompletableFuture<>();
        try {
            for (int i = 0; i < Workers.MAX_ROUTINE_THREADS; i++) {
                me.environment().workers().routines().execute(release::join);
            }
            Clients.result(me.world().findOrCreate("meadow"));
            this.rig.until(() -> !this.rig.failures.isEmpty());
        } finally {
            release.complete(null);
        }
        this.rig.untilNotes(1);
        assertThat(this.rig.failures.get(0)).hasMessageContaining("All 4000 threads for routines are in use");
    }
}
