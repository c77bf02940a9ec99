package dev.asobi.spring.autoconfigure.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.kotest.standin.KotestThread;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;

class LoadLauncherTests {

    @Test
    void aRunNeverExitsTheJvmOfATestThatIsNotJUnits() {
        assertThat(autoStartsOn(new KotestThread())).isFalse();
        assertThat(autoStartsOn((task) -> new Thread(task).start())).isTrue();
    }

    private static boolean autoStartsOn(Executor thread) {
        return CompletableFuture.supplyAsync(() -> LoadLauncher.autoStarts(null), thread)
                .join();
    }
}
