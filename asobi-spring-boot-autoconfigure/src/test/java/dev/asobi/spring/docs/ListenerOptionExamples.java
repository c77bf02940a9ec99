package dev.asobi.spring.docs;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.protocol.ChatMessage;
import dev.asobi.spring.protocol.DirectMessage;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Positive;
import java.util.concurrent.CompletionStage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;

/** The code in docs/listeners.md on chat, order, conditions, later work and failures. */
class ListenerOptionExamples {

    private static final Logger log = LoggerFactory.getLogger(ListenerOptionExamples.class);

    record Trade(@NotBlank String buyerId, @Positive int gold) {}

    @Order(1)
    @AsobiListener(value = "world.traded", condition = "#trade.gold > 1000")
    void audit(@Valid Trade trade) {
        log.info("{} spent {}", trade.buyerId(), trade.gold());
    }

    @AsobiListener("dm.message")
    CompletionStage<?> thank(DirectMessage message, AsobiClient me) {
        return me.chat().direct(message.senderId(), "Thank you for your report.");
    }

    @AsobiListener("chat.message")
    void greet(ChatMessage message, AsobiClient me) {
        if (!message.senderId().equals(me.playerId()) && message.content().contains("hello")) {
            me.chat().send(message.channelId(), "Well met.");
        }
    }

    interface FailedEvents {

        void save(String type, String json, Throwable cause);
    }

    @Bean
    AsobiErrorHandler.Detailed keepFailedEvents(FailedEvents store) {
        return (failure) -> {
            log.warn("{} failed on {}", failure.method(), failure.topic(), failure.cause());
            AsobiFrame frame = failure.frame();
            if (frame != null) {
                store.save(frame.type(), frame.payload().json().toString(), failure.cause());
            }
        };
    }
}
