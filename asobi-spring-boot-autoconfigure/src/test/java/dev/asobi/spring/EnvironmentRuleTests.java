package dev.asobi.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnitAccess;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Time, threads and chance come from the environment, or virtual time could not replace them. */
abstract class EnvironmentRuleTests {

    private static final Pattern MACHINE = Pattern.compile(String.join(
            "|",
            "java.lang.System.(nanoTime|currentTimeMillis)",
            "java.time.\\w+.(now|system\\w*)",
            "java.lang.Math.random",
            "java.util.UUID.randomUUID",
            "java.[\\w.]+Random.(<init>|current)",
            "java.util.random.RandomGenerator.(of|getDefault)",
            "org.springframework.util.backoff..*",
            "java.lang.Thread.(<init>|sleep)",
            "java.lang.Object.wait",
            "java.util.Timer..*",
            "java.util.concurrent.(Executors|ForkJoinPool|CountDownLatch|locks.LockSupport|locks.Condition)[.].*",
            "java.util.concurrent.\\w*ThreadPoolExecutor.<init>",
            "org.springframework.core.task.\\w+.<init>",
            "java.util.concurrent.CompletableFuture.(orTimeout|completeOnTimeout|delayedExecutor|join)",
            "java.[\\w.]+.(parallel|parallelStream)"));

    private static final Map<String, String> EXEMPT = Map.ofEntries(
            Map.entry("ClientEnvironment", "supplies the machine's randomness"),
            Map.entry("SystemThreads", "is the machine's threads"),
            Map.entry("TimerThread", "is the machine's clock"),
            Map.entry("ElasticPool", "is one of the machine's pools"),
            Map.entry("LoopTimers", "are the timers of the real sockets"),
            Map.entry("SocketLoop", "runs the real sockets"),
            Map.entry("JdkTransport", "is the real HTTP transport"),
            Map.entry("GuestDevice", "generates a secret that is stored, which no seed may predict"));

    @Test
    void onlyTheEnvironmentUsesTheMachinesTimeThreadsAndChance() {
        Map<String, Set<String>> uses = new TreeMap<>();
        for (JavaClass type : ArchitectureTests.CLASSES) {
            String outermost = type.getName().replaceAll(".*[.]|[$].*", "");
            type.getCodeUnitAccessesFromSelf().stream()
                    .filter((call) -> MACHINE.matcher(nameOf(call)).matches() || usesCommonPool(call))
                    .forEach((call) -> uses.computeIfAbsent(outermost, (key) -> new TreeSet<>())
                            .add(nameOf(call)));
        }
        assertThat(uses).containsOnlyKeys(EXEMPT.keySet());
    }

    private static boolean usesCommonPool(JavaCodeUnitAccess<?> call) {
        return nameOf(call).matches("java.util.concurrent.Complet\\w+[.]\\w+Async")
                && call.getTarget().getRawParameterTypes().stream()
                        .noneMatch((type) -> type.isEquivalentTo(Executor.class));
    }

    private static String nameOf(JavaAccess<?> call) {
        return call.getTargetOwner().getName() + "." + call.getName();
    }
}
