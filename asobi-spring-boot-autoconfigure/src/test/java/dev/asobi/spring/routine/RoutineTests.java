package dev.asobi.spring.routine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.DirectMessage;
import dev.asobi.spring.routine.internal.Routines;
import dev.asobi.spring.test.Puppet;
import dev.asobi.spring.world.WorldView;
import java.io.IOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.MDC;

/** When a routine starts and ends, and what its waits do. */
class RoutineTests {

    private static final String IN_WORLD = "asobi.join.world=mortal";

    private static final Duration DAY = Duration.ofDays(1);

    private static final Duration SECOND = Duration.ofSeconds(1);

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime((server) -> server.game(Path.of("../fixtures/other-games")));

    private final Rig rig = new Rig(this.clients);

    private void sleepUntilCancelled(Routine r, AsobiClient me) {
        this.rig.note(r.view().self().isPresent() ? "started" : "started with no entity");
        try {
            r.sleep(DAY);
        } catch (Exception ex) {
            this.rig.note("caught");
        } finally {
            this.rig.note("ended");
        }
    }

    @Test
    void runsFromEachSpawnUntilTheEntityOrThePlaceIsGone() {
        AsobiClient me = this.rig.routine(this::sleepUntilCancelled).start(IN_WORLD);
        this.rig.untilNotes(1);

        me.world().input(Map.of("die", true));
        this.rig.pass(10_000);
        assertThat(this.rig.notes).containsExactly("started", "ended");
        this.rig.untilNotes(3);
        this.rig.server().restart();
        this.rig.untilNotes(5);
        me.close();
        this.rig.pass(0);

        assertThat(this.rig.notes).containsExactly("started", "ended", "started", "ended", "started", "ended");
        assertThat(this.rig.failures).isEmpty();
    }

    @Test
    void startsInAMatchOnlyOnceThatHasStarted() {
        AsobiClient me = this.rig.routine(this::sleepUntilCancelled).start("asobi.join.match=pair");
        this.rig.pass(5000);
        assertThat(this.rig.notes).isEmpty();
        assertThat(me.match().state()).isEmpty();
        assertThat(me.match().players()).containsExactly(me.playerId());

        Puppet rival = this.rig.server().puppet("rival").enterMatch("pair");
        this.rig.untilNotes(1);
        assertThat(me.match().players()).containsExactlyInAnyOrder(me.playerId(), rival.id());
        assertThat(me.match().state().orElseThrow().get(rival.id())).isPresent();

        this.rig.server().faults().finish(rival.matchId().orElseThrow(), Map.of());
        this.rig.untilNotes(2);
        assertThat(this.rig.notes).containsExactly("started", "ended");
        assertThat(me.match().state()).isEmpty();
        Clients.result(me.match().leave());
        assertThat(me.match().players()).isEmpty();
    }

    @Test
    void waitsOnTheMatchsState() {
        this.rig.routine((r, me) -> {
            r.until(() -> me.match().state().orElseThrow().tick() >= 15);
            this.rig.note(me.match().state().orElseThrow().tick());
        });
        this.rig.server().puppet("rival").enterMatch("pair");
        this.rig.start("asobi.join.match=pair");
        this.rig.untilNotes(1);
        assertThat(this.rig.notes).containsExactly(15L);
    }

    @Test
    void isCancelledWhileTheSocketIsStillOpenAndStartsAgainWithTheApplication() {
        this.rig.routine((r, me) -> {
            try {
                this.rig.note("started");
                r.sleep(DAY);
            } finally {
                this.rig.note(me.world().input(Map.of()).isPresent() ? "said goodbye" : "too late");
            }
        });
        this.rig.start(IN_WORLD);
        this.rig.untilNotes(1);
        this.rig.context().stop();
        this.rig.context().start();
        this.rig.untilNotes(3);
        assertThat(this.rig.notes).containsExactly("started", "said goodbye", "started");
    }

    @Test
    void oneThatReturnsIsNotRestarted() {
        this.rig.routine((r, me) -> this.rig.note("ran")).start(IN_WORLD);
        this.rig.pass(40_000);
        assertThat(this.rig.notes).containsExactly("ran");
    }

    @Test
    void aFailureIsReportedAndTheRestartsBackOff() {
        IllegalStateException failure = new IllegalStateException("boom");
        this.rig.routine((r, me) -> {
            this.rig.note(this.rig.server().clock().instant());
            throw failure;
        });
        this.rig.start(IN_WORLD);
        this.rig.untilNotes(6);

        List<Long> gaps = IntStream.range(0, 5)
                .mapToObj((i) -> Duration.between((Instant) this.rig.notes.get(i), (Instant) this.rig.notes.get(i + 1))
                        .toMillis())
                .toList();
        assertThat(gaps.get(0)).isBetween(1000L, 1500L);
        assertThat(gaps.get(4)).isBetween(8000L, 24_000L);
        assertThat(this.rig.failures).hasSize(6).containsOnly(failure);
        assertThat(this.rig.failedTopics).containsOnly("routine");
    }

    @Test
    void sleepsAndTimesOutByTheClock() {
        this.rig.routine((r, me) -> {
            this.rig.note(this.rig.timed(() -> r.sleep(Duration.ofSeconds(3))));
            this.rig.note(this.rig.timed(() -> this.rig.note(r.until((view) -> false, SECOND))));
            this.rig.note(this.rig.timed(() -> this.rig.note(r.next("dm.message", DirectMessage.class, SECOND))));
        });
        this.rig.start(IN_WORLD);
        this.rig.untilNotes(5);
        assertThat(this.rig.notes).containsExactly(3000L, false, 1000L, Optional.empty(), 1000L);
    }

    @Test
    void waitsForTheViewAnEventAndAFuture() {
        this.rig.routine((r, me) -> {
            r.until((view) -> view.nearest().isPresent());
            this.rig.note(r.view().nearest().orElseThrow().id());
            this.rig.note(r.next("dm.message", DirectMessage.class).content());
            this.rig.note(r.await(me.world().list()).size());
            this.rig.note(catchThrowable(() -> r.await(me.match().join("nowhere"))));
        });
        AsobiClient me = this.rig.start(IN_WORLD);
        this.rig.pass(2000);
        Puppet hero = this.rig.server().puppet("hero").enterWorld("mortal");
        this.rig.pass(400);
        assertThat(this.rig.notes).containsExactly(hero.id());
        hero.direct(me.playerId(), "hello");
        this.rig.untilNotes(4);
        assertThat(this.rig.notes).startsWith(hero.id(), "hello", 1).last().isInstanceOf(AsobiException.class);
    }

    @Test
    void aConditionSeesAListenersChangeAtOnceAndAnyOtherWithinASecond() {
        AtomicInteger level = new AtomicInteger();
        this.rig.routine((r, me) -> {
            me.on("knock", Map.class, (knock) -> level.set(1));
            for (int wanted : new int[] {1, 2}) {
                r.until(() -> level.get() == wanted);
                this.rig.note(wanted);
            }
        });
        AsobiClient me = this.rig.start(IN_WORLD);
        this.rig.pass(2000);
        this.rig.server().push(me.playerId(), "knock", Map.of());
        assertThat(this.rig.timed(() -> this.rig.untilNotes(1))).isLessThan(50);
        level.set(2);
        assertThat(this.rig.timed(() -> this.rig.untilNotes(2))).isLessThanOrEqualTo(1010);
    }

    @Test
    void unlessUnwindsToTheOutermostConditionThatIsMet() {
        AtomicBoolean alarm = new AtomicBoolean();
        this.rig.routine((r, me) -> {
            this.rig.note(r.unless(alarm::get, () -> {
                this.rig.note(r.unless(() -> true, () -> this.rig.note("never starts")));
                this.rig.note(r.unless(() -> false, () -> r.sleep(SECOND)));
                r.unless(alarm::get, () -> sleepUntilCancelled(r, me));
                this.rig.note("never goes on");
            }));
            r.sleep(SECOND);
            this.rig.note("waits again");
        });
        this.rig.start(IN_WORLD);
        this.rig.untilNotes(3);
        alarm.set(true);
        this.rig.untilNotes(6);
        assertThat(this.rig.notes).containsExactly(false, true, "started", "ended", false, "waits again");
    }

    @Test
    void wrappingTheCancellationOfAnUnlessIsAFailure() {
        AtomicBoolean alarm = new AtomicBoolean();
        this.rig.routine((r, me) -> r.unless(alarm::get, () -> {
            alarm.set(true);
            throw new IllegalStateException("wrapped", catchThrowable(() -> r.sleep(DAY)));
        }));
        this.rig.start(IN_WORLD);
        this.rig.pass(5000);
        assertThat(this.rig.failures).singleElement().asString().contains("wrapped");
    }

    @Test
    void whatAConditionThrowsIsThrownFromItsWait() {
        this.rig.routine((r, me) -> {
            AtomicInteger looks = new AtomicInteger(2);
            this.rig.note(catchThrowable(() -> r.until(() -> 1 / looks.decrementAndGet() == 0)));
            this.rig.note(catchThrowable(() -> r.until(() -> r.until(() -> true, SECOND))));
            this.rig.note(catchThrowable(() -> r.call(() -> r.sleep(SECOND))));
        });
        this.rig.start(IN_WORLD);
        this.rig.untilNotes(3);
        assertThat(this.rig.notes.get(0)).isInstanceOf(ArithmeticException.class);
        assertThat(this.rig.notes.subList(1, 3))
                .allSatisfy((misuse) -> assertThat((Throwable) misuse).hasMessageContaining("can wait only in"));
    }

    @Test
    void aLoopOfWaitsThatAreOverAtOnceStillLetsTheBotLive() {
        AtomicInteger rounds = new AtomicInteger();
        this.rig.routine((r, me) -> {
            while (true) {
                r.until(() -> true);
                rounds.incrementAndGet();
            }
        });
        this.rig.start(IN_WORLD);
        this.rig.until(() -> rounds.get() > 0);
        this.rig.pass(1000);
        assertThat(rounds).hasValue(32 + 10);
    }

    @Test
    void oneThatSwallowsItsCancellationIsReportedAndReplaced() {
        AtomicBoolean isFirst = new AtomicBoolean(true);
        this.rig.routine((r, me) -> {
            this.rig.note("started");
            boolean isStubborn = isFirst.getAndSet(false);
            while (isStubborn) {
                assertThatThrownBy(() -> r.sleep(DAY)).isInstanceOf(Error.class);
            }
        });
        AsobiClient me = this.rig.start(IN_WORLD);
        this.rig.untilNotes(1);
        this.clients.cutAndAwaitReturn(me);
        this.rig.untilNotes(2);
        assertThat(this.rig.failures).singleElement().asString().contains("Script.play keeps catching");
    }

    @Test
    void aFinallyThatReplacesTheCancellationOfAnUnlessIsNotCountedAgainstTheRoutine() {
        AtomicBoolean isAlarmed = new AtomicBoolean();
        Runnable cleanUp = () -> {
            throw new IllegalStateException("cannot clean up");
        };
        this.rig.routine((r, me) -> {
            for (int round = 0; round < 1100; round++) {
                isAlarmed.set(false);
                assertThatThrownBy(() -> r.unless(isAlarmed::get, () -> {
                            try {
                                me.lane().execute(() -> isAlarmed.set(true));
                                r.sleep(DAY);
                            } finally {
                                cleanUp.run();
                            }
                        }))
                        .hasMessage("cannot clean up");
            }
            this.rig.note("went on");
            r.sleep(DAY);
        });
        this.rig.start(IN_WORLD);
        this.rig.server().advanceUntil(() -> !this.rig.notes.isEmpty() || !this.rig.failures.isEmpty(), DAY);
        assertThat(this.rig.failures).isEmpty();
        assertThat(this.rig.notes).containsExactly("went on");
    }

    @Test
    void aWaitThatEndsEarlyLeavesNoCallbackOnItsFuture() {
        CompletableFuture<String> plain = new CompletableFuture<>();
        CompletableFuture<String> source = new CompletableFuture<>();
        CompletionStage<String> minimal = source.minimalCompletionStage();
        AtomicBoolean isAlarmed = new AtomicBoolean();
        this.rig.routine((r, me) -> {
            for (CompletionStage<String> future : List.of(plain, minimal, plain, minimal)) {
                isAlarmed.set(false);
                me.lane().execute(() -> isAlarmed.set(true));
                r.unless(isAlarmed::get, () -> r.await(future));
            }
            this.rig.note(List.of(plain.toString(), minimal.toString()));
            this.rig.note(r.await(minimal));
            r.sleep(DAY);
        });
        this.rig.start(IN_WORLD);
        this.rig.untilNotes(1);
        // A minimal stage refuses getNumberOfDependents().
        assertThat(this.rig.notes.get(0)).asString().contains("Not completed").doesNotContain("dependents");
        source.complete("done");
        this.rig.untilNotes(2);
        assertThat(this.rig.notes.get(1)).isEqualTo("done");
    }

    @Test
    void callRunsOffTheLaneWithTheMdcAndIsInterruptedOnCancellation() {
        this.rig.routine((r, me) -> {
            MDC.put("quest", "dragon");
            r.sleep(SECOND);
            this.rig.note(r.call(() -> MDC.get("asobi.client") + " " + MDC.get("quest")));
            this.rig.note(catchThrowable(() -> r.call((Callable<String>) () -> {
                throw new IOException("down");
            })));
            CompletableFuture<Void> never =
                    ((DefaultAsobiClient) me).environment().newFuture();
            r.call(() -> this.rig.note(catchThrowable(never::get)));
        });
        AsobiClient me = this.rig.start(IN_WORLD);
        this.rig.untilNotes(2);
        me.lane().execute(() -> this.rig.note("the lane is free"));
        this.rig.untilNotes(3);
        me.disconnect();
        this.rig.untilNotes(4);

        assertThat(this.rig.notes.get(0)).isEqualTo("default dragon");
        assertThat((Throwable) this.rig.notes.get(1))
                .isInstanceOf(UndeclaredThrowableException.class)
                .hasRootCauseMessage("down");
        assertThat(this.rig.notes.get(3)).isInstanceOf(InterruptedException.class);
    }

    @Test
    void saysWhereItWaits() {
        this.rig.routine((r, me) -> r.unless(() -> false, () -> waitForNothing(r)));
        DefaultAsobiClient me = (DefaultAsobiClient) this.rig.start(IN_WORLD);
        this.rig.pass(1000);
        assertThat(Routines.report(me)).singleElement().satisfies((report) -> {
            assertThat(report.name()).isEqualTo("Script.play");
            assertThat(report.waitingIn()).isEqualTo("until");
            assertThat(report.at().getMethodName()).isEqualTo("waitForNothing");
        });
    }

    private static void waitForNothing(Routine r) {
        r.until(() -> false);
    }

    @Test
    void aViewThatWouldGoStaleFailsAtStartUp() {
        assertThatThrownBy(() -> this.rig.with(new Stale()).start(IN_WORLD))
                .hasMessageContaining("Stale.play cannot work: it can take AsobiClient and Routine");
    }

    static class Stale {

        @AsobiRoutine
        void play(Routine r, WorldView view) {}
    }
}
