package dev.asobi.spring.listener;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.routine.Routine;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.annotation.Order;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Component;
import org.springframework.validation.annotation.Validated;
import org.springframework.validation.beanvalidation.LocalValidatorFactoryBean;

/** Order, conditions, validation and composed annotations. */
@ExtendWith(OutputCaptureExtension.class)
class ListenerOptionsTests {

    private static final String[] ONE_BOT = {
        "asobi.fleets.wolves.size=1", "asobi.fleets.wolves.secret=a-secret-that-is-long-enough"
    };

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    private AsobiClient client;

    private Log log;

    private void start(Class<?>... beans) {
        this.client = this.clients.ready(
                Stream.concat(Stream.of(Log.class), Stream.of(beans)).toList());
        this.log = this.clients.contextOf(this.client).getBean(Log.class);
    }

    /** Returns what was logged because of one event. */
    private List<Object> push(String type, Object payload) {
        this.log.entries.clear();
        this.clients.server().push(this.client.playerId(), type, payload);
        this.clients.server().advance(Duration.ofMillis(10));
        return this.log.entries;
    }

    @Test
    void listenersRunByTheirOrderAcrossBeans() {
        start(Unordered.class, OrderedClass.class);
        this.client.on("world.caught", Map.class, (event) -> this.log.add("subscribed"));
        assertThat(push("world.caught", Map.of())).containsExactly(-1, 1, 2, 3, "none", "subscribed");
    }

    @Test
    void everyComposedAnnotationOfAMethodCounts() {
        start(Composed.class);
        assertThat(push("world.caught", Map.of())).containsExactly("world.caught");
        assertThat(push("world.missed", Map.of())).containsExactly("world.missed");
        assertThat(push("world.fled", Map.of())).containsExactly("overridden");
        assertThat(push("world.inherited", Map.of())).isEmpty();
    }

    @Test
    void aConditionChoosesEventsAndBindsOnlyWhatItReads() {
        start(Conditional.class);
        assertThat(push("world.caught", Map.of("weight", 9))).containsExactly("heavy 9");
        assertThat(push("world.caught", Map.of("weight", 1))).isEmpty();
        assertThat(push("world.sold", Map.of("kind", "sheep", "weight", 2))).containsExactly("sold 2");
        assertThat(push("world.sold", Map.of("kind", "hay", "weight", "a lot"))).isEmpty();
        assertThat(push("world.odd", Map.of())).containsExactly("SpelEvaluationException in odd");
    }

    @Test
    void anInvalidPayloadGoesToTheErrorHandlerWithItsFrameAndMethod() {
        start(LocalValidatorFactoryBean.class, Validating.class);
        assertThat(push("world.caught", Map.of("weight", 1))).containsExactly(1);
        assertThat(push("world.caught", Map.of("weight", 0))).containsExactly("constraint_violation in one");
        assertThat(this.log.last.cause()).hasMessageContaining("The payload is not valid: weight ");
        assertThat(this.log.last.frame().payload().as(Catch.class)).isEqualTo(new Catch(0, null));
        assertThat(push("world.many", Map.of("a", Map.of("weight", 0))))
                .containsExactly("constraint_violation in many");
        assertThat(push("world.named", Map.of("weight", 1))).containsExactly("constraint_violation in named");
        assertThat(push("world.named", Map.of("name", "Dolly"))).containsExactly("Dolly");
    }

    @Test
    void aRoutinesConditionAndFailureWorkAlike() {
        start(Routines.class);
        assertThat(push("world.caught", Map.of("weight", 1))).isEmpty();
        assertThat(push("world.caught", Map.of("weight", 9))).containsExactly("IllegalStateException in carry");
        assertThat(this.log.last.frame().type()).isEqualTo("world.caught");
    }

    @Test
    void slipsAndOrderedSchedulesGetAWarning(CapturedOutput output) {
        start(Suspect.class);
        assertThat(output)
                .containsOnlyOnce("Suspect.chat listens to chat.mesage, which is one slip away from chat.message")
                .containsOnlyOnce("Suspect.hello listens to session.connected, which is a reply and never a topic")
                .containsOnlyOnce("Suspect.beat has an @Order, which has no effect");
    }

    @ParameterizedTest
    @MethodSource
    void whatCannotWorkFailsAtStartUp(Class<?> bean, String message) {
        assertThatThrownBy(() -> this.clients.client(List.of(bean), ONE_BOT)).hasMessageContaining(message);
    }

    static Stream<Arguments> whatCannotWorkFailsAtStartUp() {
        return Stream.of(
                arguments(AsyncMethod.class, "AsyncMethod.on cannot work: @Async would take it off its bot's lane"),
                arguments(AsyncClass.class, "AsyncClass.on cannot work: @Async"),
                arguments(BrokenCondition.class, "its condition does not parse"),
                arguments(UnknownVariable.class, "no variable #evnt: there are #topic"),
                arguments(UnknownBean.class, "names no bean: @rules"),
                arguments(NoValidator.class, "add spring-boot-starter-validation"),
                arguments(ValidFrame.class, "only its payload can be validated"),
                arguments(PlainFuture.class, "must return void, a CompletionStage or a reactive type"));
    }

    @Component("log")
    public static class Log implements AsobiErrorHandler.Detailed {

        final List<Object> entries = new CopyOnWriteArrayList<>();

        volatile Failure last;

        void add(Object entry) {
            this.entries.add(entry);
        }

        public int heavy() {
            return 5;
        }

        @Override
        public void handle(Failure failure) {
            this.last = failure;
            Throwable cause = failure.cause();
            add(((cause instanceof AsobiException ex)
                            ? ex.code()
                            : cause.getClass().getSimpleName()) + " in "
                    + failure.method().getName());
        }
    }

    record Catch(
            @Min(1) int weight,
            @NotNull(groups = Named.class) String name) {}

    interface Named {}

    @Retention(RetentionPolicy.RUNTIME)
    @AsobiListener("world.caught")
    @interface OnCatch {}

    @Retention(RetentionPolicy.RUNTIME)
    @AsobiListener("world.missed")
    @interface OnMiss {}

    record Unordered(Log log) {

        @OnCatch
        void a() {
            this.log.add("none");
        }

        @OnCatch
        @Order(3)
        void b() {
            this.log.add(3);
        }

        @OnCatch
        @Order(1)
        void c() {
            this.log.add(1);
        }
    }

    @Order(2)
    record OrderedClass(Log log) {

        @OnCatch
        void a() {
            this.log.add(2);
        }

        @AsobiListener("world.*")
        @Order(-1)
        void b() {
            this.log.add(-1);
        }
    }

    interface Inherited {

        @AsobiListener("world.inherited")
        void overridden();
    }

    record Composed(Log log) implements Inherited {

        @OnCatch
        @OnMiss
        void either(AsobiFrame frame) {
            this.log.add(frame.type());
        }

        @Override
        @AsobiListener("world.fled")
        public void overridden() {
            this.log.add("overridden");
        }
    }

    record Conditional(Log log) {

        @AsobiListener(value = "world.caught", condition = "#event.weight > @log.heavy() and #client.name == 'default'")
        void heavy(Catch event) {
            this.log.add("heavy " + event.weight());
        }

        @AsobiListener(value = "world.sold", condition = "#payload['kind'] == '${kind:sheep}' and #p0.weight > 0")
        void sold(Catch event) {
            this.log.add("sold " + event.weight());
        }

        @AsobiListener(value = "world.odd", condition = "#topic")
        void odd() {
            this.log.add("odd");
        }
    }

    record Validating(Log log) {

        @OnCatch
        void one(@Valid Catch event) {
            this.log.add(event.weight());
        }

        @AsobiListener("world.many")
        void many(Map<String, @Valid Catch> events) {
            this.log.add(events);
        }

        @AsobiListener("world.named")
        void named(@Validated(Named.class) Catch event) {
            this.log.add(event.name());
        }
    }

    static class Routines {

        @AsobiListener(value = "world.caught", condition = "#event.weight > 5")
        void carry(Routine r, Catch event) {
            r.sleep(Duration.ofMillis(1));
            throw new IllegalStateException();
        }
    }

    static class Suspect {

        @AsobiListener("chat.mesage")
        void chat() {}

        @AsobiListener("session.connected")
        void hello() {}

        @AsobiScheduled("1h")
        @Order(1)
        void beat() {}
    }

    @AsobiBot("wolves")
    static class AsyncMethod {

        @Async
        @OnCatch
        void on() {}
    }

    @Async
    @AsobiBot("wolves")
    static class AsyncClass {

        @AsobiScheduled("1s")
        void on() {}
    }

    static class BrokenCondition {

        @AsobiListener(value = "world.caught", condition = "#event.weight >")
        void on(Catch event) {}
    }

    static class UnknownVariable {

        @AsobiListener(value = "world.caught", condition = "#evnt == null")
        void on(Catch event) {}
    }

    static class UnknownBean {

        @AsobiListener(value = "world.caught", condition = "@rules.allow()")
        void on() {}
    }

    static class NoValidator {

        @OnCatch
        void on(@Valid Catch event) {}
    }

    static class ValidFrame {

        @OnCatch
        void on(@Valid AsobiFrame frame) {}
    }

    static class PlainFuture {

        @OnCatch
        Future<?> on() {
            return null;
        }
    }
}
