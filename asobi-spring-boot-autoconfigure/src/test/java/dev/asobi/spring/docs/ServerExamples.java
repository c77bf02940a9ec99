package dev.asobi.spring.docs;

import dev.asobi.spring.http.AsobiRequestCustomizer;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.ops.AsobiOpsTokenProvider;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.service.annotation.GetExchange;

/** The examples of the manual's sections on several servers, headers and an extension's routes. */
class ServerExamples {

    static Supplier<String> gatewayTokens = () -> "token";

    static Supplier<String> euTokens = () -> "token";

    @Bean
    AsobiRequestCustomizer gatewayToken() {
        return (request) -> request.getHeaders().set("X-Gateway-Token", gatewayTokens.get());
    }

    @Bean
    @Qualifier("eu")
    AsobiOpsTokenProvider euOpsTokens() {
        return () -> euTokens.get();
    }

    @Component
    record Regions(AsobiOps us, @Qualifier("eu") AsobiOps eu) {}

    interface QuestBoard {

        @GetExchange("/api/v1/quests/board/{name}")
        Board board(@PathVariable String name);
    }

    record Board(List<String> quests) {}
}
