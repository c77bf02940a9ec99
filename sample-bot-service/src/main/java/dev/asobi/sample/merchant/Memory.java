package dev.asobi.sample.merchant;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.DirectMessage;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;
import org.springframework.util.Assert;

/** Keeps a bot's latest exchanges with each player in Asobi's storage, where only the bot can read them. */
@Component
@Profile("merchant")
class Memory {

    private static final String COLLECTION = "merchant_v1";

    private static final int MAX_EXCHANGES = 10;

    private final String secret;

    Memory(@Value("${fleet.secret}") String secret) {
        this.secret = secret;
    }

    /** Gives a model the past and a new message, remembers its answer, and returns that in parts that can be sent. */
    List<String> exchange(AsobiClient me, DirectMessage message, Function<List<Message>, @Nullable String> model) {
        // Whoever first writes a key owns it, so no player may be able to guess this one.
        String key = UUID.nameUUIDFromBytes(
                        (me.playerId() + message.senderId() + this.secret).getBytes(StandardCharsets.UTF_8))
                .toString();
        List<Exchange> past = new ArrayList<>(read(me, key));
        List<Message> history = new ArrayList<>();
        for (Exchange exchange : past) {
            history.add(new UserMessage(exchange.heard()));
            history.add(new AssistantMessage(exchange.said()));
        }
        history.add(new UserMessage(message.content()));
        String answer = model.apply(history);
        Assert.state(answer != null && !answer.isBlank(), "The model's answer is empty");
        Assert.state(!Thread.currentThread().isInterrupted(), "The model's answer has come too late");
        List<String> parts = MessageSplitter.split(answer);
        // The first part alone keeps the value within the server's limit.
        past.add(new Exchange(message.content(), parts.get(0)));
        List<Exchange> latest = past.subList(Math.max(0, past.size() - MAX_EXCHANGES), past.size());
        me.api().storage().put(COLLECTION, key, new History(latest));
        return parts;
    }

    private static List<Exchange> read(AsobiClient me, String key) {
        try {
            return me.api()
                    .storage()
                    .get(COLLECTION, key)
                    .value()
                    .as(History.class)
                    .exchanges();
        } catch (AsobiException ex) {
            if (ex.code().equals("storage.not_found")) {
                return List.of();
            }
            throw ex;
        }
    }

    record History(List<Exchange> exchanges) {}

    record Exchange(String heard, String said) {}
}
