package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.asobi.spring.test.internal.RawClient;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Path patterns and computed answers. The manual quotes it. */
class HttpStubTests {

    @AutoClose
    private EmbeddedAsobiServer server;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anAnswerIsComputedForEachPathThatMatches(boolean virtual) {
        EmbeddedAsobiServer server = start(virtual);
        server.stub("GET", "/api/v1/groups/{id}")
                .answer((request) -> Map.of("id", request.pathVariable("id"), "name", "Knights"))
                .always();

        assertThat(get("/groups/a%20b?limit=1").join().body()).contains("\"id\":\"a%20b\"");
        assertThat(get("/groups/c").join().headers().firstValue("content-type")).contains("application/json");
        assertThat(List.of("/groups", "/groups/", "/groups/c/members"))
                .allMatch((path) -> get(path).join().statusCode() == 404);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anAnswerComesBeforeARouteAndCanRefuseOrFail(boolean virtual) {
        start(virtual)
                .stub("GET", "/api/v1/saves/{slot}")
                .answer((request) -> {
                    throw new ExtensionRefusal(409, "save.locked", request.pathVariable("slot"));
                })
                .once();
        this.server
                .stub("GET", "/api/v1/saves/{slot}")
                .answer((request) -> request.pathVariable("typo"))
                .once();

        assertThat(get("/saves/main").join().statusCode()).isEqualTo(500);
        assertThat(get("/saves/main").join().body()).contains("save.locked");
        assertThat(get("/saves/main").join().statusCode()).isEqualTo(401);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anAnswerThatWaitsHoldsUpNoOtherRequest(boolean virtual) throws Exception {
        String ada = start(virtual).newPlayer().id();
        this.server
                .stub("GET", "/api/v1/slow")
                .answer((request) -> {
                    this.server.data().grant(ada, "gold", 1);
                    this.server.advanceUntil(() -> this.server.data().balance(ada, "gold") > 1, Duration.ofSeconds(30));
                    return this.server.data().balance(ada, "gold");
                })
                .once();
        CompletableFuture<HttpResponse<String>> slow = get("/slow");
        this.server.advanceUntil(() -> this.server.data().balance(ada, "gold") == 1, Duration.ofSeconds(30));

        assertThat(get("/wallets").join().statusCode()).isEqualTo(401);
        assertThat(slow).isNotDone();
        this.server.data().grant(ada, "gold", 1);
        assertThat(slow.get(30, TimeUnit.SECONDS).body()).isEqualTo("2");
    }

    @Test
    void aVariableIsAWholeSegment() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> start(true).stub("GET", "/chat/room:{id}/history"))
                .withMessageContaining("whole segment");
    }

    private EmbeddedAsobiServer start(boolean virtual) {
        this.server = EmbeddedAsobiServer.builder().virtualTime(virtual).start();
        return this.server;
    }

    private CompletableFuture<HttpResponse<String>> get(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(this.server.url() + "/api/v1" + path));
        if (!this.server.isVirtualTime()) {
            return RawClient.http(request);
        }
        HttpClient client = this.server.clientBeans().values().stream()
                .filter(HttpClient.class::isInstance)
                .map(HttpClient.class::cast)
                .findFirst()
                .orElseThrow();
        return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
