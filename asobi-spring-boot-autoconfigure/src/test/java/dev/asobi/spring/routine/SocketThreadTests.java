package dev.asobi.spring.routine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.support.internal.ClientGroup;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** What a socket's thread runs of a bot's code, and what happens when that code blocks. */
@ExtendWith(OutputCaptureExtension.class)
class SocketThreadTests {

    @RegisterExtension
    final Clients clients = new Clients((server) -> server.limits(false));

    private final Rig rig = new Rig(this.clients);

    private final CompletableFuture<Void> released = new CompletableFuture<>();

    private final AtomicInteger calls = new AtomicInteger();

    private volatile AsobiClient me;

    private volatile Thread routineThread;

    @AfterEach
    void release() {
        this.released.complete(null);
    }

    /** Starts a guard that walks for ever, and that runs an action in one kind of its code. */
    private void start(Code code, Runnable action) {
        BiConsumer<Code, Runnable> in = (current, run) -> {
            if (current == code) {
                run.run();
                this.calls.incrementAndGet();
            }
        };
        this.rig.with(new Shuffle(() -> in.accept(Code.STEP, action))).routine((r, me) -> {
            this.me = me;
            this.routineThread = Thread.currentThread();
            me.on("world.tick", Map.class, (tick) -> in.accept(Code.LISTENER, action));
            r.unless(
                    () -> {
                        in.accept(Code.CONDITION, action);
                        return false;
                    },
                    () -> r.moveTo(100_000, 300));
        });
        this.rig.start("asobi.join.world=meadow", "asobi.limits.frames=0");
    }

    /** Waits for a condition, and meanwhile credits the code with quick runs, which it may lack on a cold, busy machine. */
    private void untilOnSocketThread(BooleanSupplier condition) {
        this.rig.until(() -> this.calls.get() >= 5);
        ClientGroup group = ((DefaultAsobiClient) this.me).runner().group();
        this.rig.until(() -> {
            boolean isMet = condition.getAsBoolean();
            for (int run = 0; run < 200 && !isMet; run++) {
                group.routineTimes().record(0);
                group.listenerTimes().record(0);
            }
            return isMet;
        });
    }

    private static boolean isOnSocketThread() {
        return Thread.currentThread().getName().startsWith("asobi-socket-");
    }

    @ParameterizedTest
    @EnumSource(names = {"STEP", "CONDITION"})
    void aWalkMovesToTheSocketsThreadWhileItsRoutineSleeps(Code code) {
        List<Boolean> onSocket = new CopyOnWriteArrayList<>();
        start(code, () -> onSocket.add(isOnSocketThread()));
        untilOnSocketThread(() -> onSocket.contains(true));
        long parks = parksOf(this.routineThread);
        int before = this.calls.get();
        this.rig.until(() -> this.calls.get() > before + 20);

        assertThat(onSocket.subList(0, 5))
                .as("new code has not shown itself quick")
                .containsOnly(false);
        assertThat(parksOf(this.routineThread)).isEqualTo(parks);
    }

    /** The JVM keeps no count for a virtual thread. */
    private static long parksOf(Thread thread) {
        var info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId());
        return (info != null) ? info.getWaitedCount() : 0;
    }

    @ParameterizedTest
    @CsvSource({
        "CONDITION, JOIN, A condition of the routine Script.play blocks",
        "CONDITION, SPIN, A condition of the routine Script.play blocks",
        "STEP, JOIN, SocketThreadTests$Shuffle blocks",
        "STEP, REQUEST, ''",
        "LISTENER, JOIN, ''"
    })
    @Tag("slow")
    void codeThatBlocksOnTheSocketsThreadLosesIt(Code code, Block block, String logged, CapturedOutput output) {
        AtomicBoolean hasBlocked = new AtomicBoolean();
        List<Boolean> onSocketAfterwards = new CopyOnWriteArrayList<>();
        start(code, () -> {
            if (hasBlocked.get()) {
                onSocketAfterwards.add(isOnSocketThread());
            } else if (isOnSocketThread()) {
                hasBlocked.set(true);
                block(block);
            }
        });
        untilOnSocketThread(hasBlocked::get);

        assertThat(Clients.result(this.me.world().list())).hasSize(1);
        if (block != Block.REQUEST) {
            assertThat(onSocketAfterwards).as("the lane stays taken").isEmpty();
        }
        this.rig.until(() -> output.getAll().contains(logged));
        release();
        this.rig.until(() -> onSocketAfterwards.size() >= 5);
        assertThat(onSocketAfterwards).containsOnly(false);
        assertThat(this.rig.failures).isEmpty();
    }

    private void block(Block block) {
        switch (block) {
            case JOIN -> this.released.join();
            case REQUEST -> this.me.world().list().join();
            case SPIN -> {
                while (!this.released.isDone()) {
                    Thread.onSpinWait();
                }
            }
        }
    }

    @Test
    void aConditionThatBlocksInItsFirstTestIsNamedWithItsStack(CapturedOutput output) {
        start(Code.CONDITION, () -> block(Block.JOIN));

        this.rig.until(() -> output.getAll().contains("A condition of the routine Script.play blocks")
                && output.getAll().contains("SocketThreadTests.block("));
        assertThat(Clients.result(this.me.world().list())).hasSize(1);
    }

    @Test
    void aLocomotionThatAlwaysWaitsALittleIsNamedAndStaysOnThePool(CapturedOutput output) {
        List<Boolean> onSocket = new CopyOnWriteArrayList<>();
        start(Code.STEP, () -> {
            onSocket.add(isOnSocketThread());
            LockSupport.parkNanos(Duration.ofMillis(4).toNanos());
        });

        this.rig.until(() -> output.getAll().contains("SocketThreadTests$Shuffle blocks") && onSocket.size() > 60);
        assertThat(onSocket).containsOnly(false);
    }

    enum Code {
        STEP,
        CONDITION,
        LISTENER
    }

    enum Block {
        JOIN,
        REQUEST,
        SPIN
    }

    record Shuffle(Runnable onStep) implements Locomotion {

        @Override
        public Object step(GameEntity self, double x, double y) {
            this.onStep.run();
            return Map.of("dx", 0.01, "dy", 0);
        }

        @Override
        public Duration interval() {
            return Duration.ofMillis(10);
        }

        @Override
        public Duration giveUpAfter() {
            return Duration.ofHours(1);
        }
    }
}
