package dev.asobi.spring.http.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.BDDMockito.given;
import static org.mockito.Mockito.mock;

import dev.asobi.spring.http.HttpFixture;
import dev.asobi.spring.http.storage.Save;
import dev.asobi.spring.http.storage.SavesApi;
import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.support.internal.concurrent.TimerThread;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.stubbing.Answer;

class SaveWritesTests {

    @AutoClose
    private final TimerThread timer = new TimerThread();

    @ParameterizedTest
    @ValueSource(strings = {"update", "put at a version", "put"})
    void twoWritesOfOneSaveNeverReachTheServerTogether(String write) throws InterruptedException {
        Save save = new Save("id", "ada", "main", GameData.of(1), 1, Instant.EPOCH);
        AtomicInteger arrived = new AtomicInteger();
        CompletableFuture<Save> reply = new CompletableFuture<>();
        SavesApi routes = mock();
        given(routes.get("main")).willReturn(save);
        Answer<Save> slowly = (call) -> {
            arrived.incrementAndGet();
            return reply.join();
        };
        given(routes.put(any(), any(), anyInt())).willAnswer(slowly);
        given(routes.put(any(), any())).willAnswer(slowly);
        SavesApi saves = new StoredData.DefaultSavesApi(
                routes, AsobiJson.defaults(), new SaveWrites(this.timer), HttpFixture.tokens("token"));
        Runnable update = () -> saves.update("main", Integer.class, (level) -> level + 1);
        Thread second = new Thread(
                switch (write) {
                    case "put at a version" -> () -> saves.put("main", 7, 1);
                    case "put" -> () -> saves.put("main", 7);
                    default -> update;
                });
        try {
            new Thread(update).start();
            await().until(() -> arrived.get() == 1);
            second.start();
            await().until(() -> arrived.get() == 2 || second.getState() == Thread.State.TIMED_WAITING);
            assertThat(arrived).hasValue(1);
        } finally {
            reply.complete(save);
        }
        second.join();
        assertThat(arrived).hasValue(2);
    }
}
